import errno
import os

import pytest

from qlint.core.atomic import write_atomically
from qlint.core.errors import QlintError


def test_mode_and_link_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)

    write_atomically(str(link), b"new")

    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o640)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), QlintError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_write_that_stops_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault, raised):
    def stop(descriptor):
        raise fault

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", stop)

    with pytest.raises(raised):
        write_atomically(str(tmp_path / "file"), b"new")

    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
