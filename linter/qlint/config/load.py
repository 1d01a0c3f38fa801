"""Finds the configuration file. Its parser is imported only when there is one."""

from pathlib import Path

from qlint.core.errors import QlintError
from qlint.core.options import Options


def load_options(path: str | None = None) -> Options:
    """The options in `path`, or in the nearest configuration from the working directory upwards."""
    file = Path(path) if path else _find_configuration(Path.cwd())
    if file is None:
        return Options()
    from qlint.config.options import read_options

    try:
        return read_options(file)
    except OSError as error:
        raise QlintError(f"{file}: {error.strerror}") from None


def _find_configuration(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if (own := folder / "qlint.toml").is_file():
            return own
        if _has_qlint_table(shared := folder / "pyproject.toml"):
            return shared
        # A file above the repository would make one laptop differ from CI.
        if (folder / ".git").exists():
            break
    return None


def _has_qlint_table(pyproject: Path) -> bool:
    try:
        return pyproject.is_file() and b"tool.qlint" in pyproject.read_bytes()
    except OSError:
        return False
