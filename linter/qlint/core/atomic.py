"""Replace a file in one step, so that a full disk or Ctrl-C never leaves half of it."""

import os
import stat
from contextlib import suppress

from qlint.core.errors import QlintError


def write_atomically(path: str, content: bytes) -> None:
    """Keeps the file's mode, and writes through a symbolic link."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            with open(path, "wb") as stream:
                stream.write(content)
        else:
            _replace(os.path.realpath(path), content)
    except OSError as error:
        raise QlintError(f"{path}: cannot be written: {error.strerror}") from None


def _replace(target: str, content: bytes) -> None:
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
