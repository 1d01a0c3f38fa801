import shutil

import pytest

from tests.support import ROOT, commit_all, git


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A git repository of the files that ship, as they are in the work tree."""
    copy = tmp_path_factory.mktemp("project")
    for name in git("ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file() and not name.startswith("tests/"):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    commit_all(copy)
    return copy
