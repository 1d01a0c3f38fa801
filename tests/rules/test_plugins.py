import os
import subprocess
import sys

import pytest

from tests.support import ROOT, run_cli, write_files

RAISING_RULE = """
from qlint.plugin import rule

@rule(name="broken", severity="note", summary="s.", why="w", failing="", passing="")
def broken(cluster):
    raise ValueError("no luck")
"""


def qlint_with(site, *arguments, cwd):
    environment = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-m", "qlint", *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.mark.installs
def test_the_example_plugin_installs_and_runs(sound, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", site, ROOT / "examples/plugin"]
    subprocess.run(install, check=True)
    (sound / "qlint.toml").write_text('version = 1\n[rule-options.house-queue-owner]\nlabel = "team"\n')

    done = qlint_with(site, "check", "--format", "concise", cwd=sound)

    assert (
        "platform/vision.yaml:4:9: warning[house-queue-owner] ClusterQueue vision has no label team"
        in done.stdout
    )
    assert "whoever is on call" in qlint_with(site, "rules", "house-queue-owner", cwd=sound).stdout


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (RAISING_RULE, "qlint: rule broken (shaky) failed: ValueError: no luck"),
        ("import not_installed", "qlint: plugin shaky (shaky) did not load: ModuleNotFoundError"),
        (RAISING_RULE.replace('"broken"', '"schema"'), "qlint: plugin shaky defines schema"),
    ],
    ids=["raises", "does-not-load", "takes-a-name"],
)
def test_a_faulty_plugin_is_named_and_the_other_rules_still_run(faulty, tmp_path, source, said):
    files = {
        "shaky.py": source,
        "shaky-1.dist-info/METADATA": "Name: shaky\nVersion: 1",
        "shaky-1.dist-info/entry_points.txt": "[qlint.rules]\nshaky = shaky",
    }
    write_files(tmp_path / "site", files)

    done = qlint_with(tmp_path / "site", "check", cwd=faulty)

    assert done.returncode == 2
    assert done.stderr.startswith(said)
    assert "error[flavor-missing]" in done.stdout


def test_rules_are_listed_and_explained():
    assert "flavor-missing (error)" in run_cli("rules").out
    assert run_cli("rules", "flavor-missing").out == (ROOT / "docs/rules/flavor-missing.md").read_text()
    assert "did you mean flavor-missing?" in run_cli("rules", "flavour-missing").err
