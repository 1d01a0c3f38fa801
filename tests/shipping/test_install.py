import subprocess
import sys
import zipfile

import pytest

from tests.support import run_cli

pytestmark = pytest.mark.installs


@pytest.fixture
def wheel(project, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path, project], check=True, capture_output=True
    )
    (built,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(built).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {
        "qlint",
        "qlint_rules",
        "qlint_schemas",
    }
    return built


@pytest.fixture
def git_url(project):
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_installed_elsewhere_it_says_the_same(source, faulty, tmp_path, request):
    programs = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", "--quiet", request.getfixturevalue(source)], check=True)

    for form in ("text", "json", "sarif"):
        done = subprocess.run(
            [programs / "qlint", "check", "-f", form], cwd=faulty, capture_output=True, text=True
        )
        assert (done.returncode, done.stdout, done.stderr) == run_cli("check", "-f", form, cwd=faulty)
