"""Replace a file in one step, so that a full disk or Ctrl-C never leaves half of it."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from qlint.core.errors import QlintError


def write_atomically(path: str, content: bytes) -> None:
    """Keeps the file's mode, and writes through a symbolic link."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            with open(path, "wb") as stream:
                stream.write(content)
        else:
            write_together({path: content})
    except OSError as error:
        raise _unwritable(path, error) from None


def write_together(files: Mapping[str, bytes]) -> None:
    """All are written out before any is replaced, so a full disk changes none."""
    path = ""
    try:
        with ExitStack() as cleanup:
            drafts = {}
            for path, content in files.items():
                drafts[path] = cleanup.enter_context(_draft_beside(os.path.realpath(path), content))
            for path, draft in drafts.items():
                os.replace(draft, os.path.realpath(path))
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: str, error: OSError) -> QlintError:
    return QlintError(f"{path}: cannot be written: {error.strerror}")


@contextmanager
def _draft_beside(target: str, content: bytes) -> Iterator[str]:
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            with suppress(FileNotFoundError):
                status = os.stat(target)
                # Only root may give a file away, and Windows has no owners of this kind.
                with suppress(OSError, AttributeError):
                    os.chown(draft, status.st_uid, status.st_gid)
                os.chmod(draft, stat.S_IMODE(status.st_mode))
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
