"""Finds the configuration file. Its parser is imported only when there is one."""

import os
from collections.abc import Iterator

from qlint.core.errors import QlintError
from qlint.core.options import Options
from qlint.core.repository import folders_to_root


def load_options(path: str | None = None) -> Options:
    """The options in `path`, or in the nearest configuration from the working directory upwards."""
    for file in [path] if path else _candidates():
        from qlint.config.options import options_from, read_table

        if (table := read_table(file)) is not None:
            return options_from(table, file)
    if path:
        raise QlintError(f"{path}: it has no [tool.qlint] table")
    return Options()


def _candidates() -> Iterator[str]:
    # A file above the repository would make one laptop differ from CI.
    for folder in folders_to_root("."):
        if os.path.isfile(own := os.path.join(folder, "qlint.toml")):
            yield os.path.relpath(own)
        if _mentions_qlint(shared := os.path.join(folder, "pyproject.toml")):
            yield os.path.relpath(shared)


def _mentions_qlint(pyproject: str) -> bool:
    if not os.path.isfile(pyproject):
        return False
    try:
        with open(pyproject, "rb") as stream:
            return b"qlint" in stream.read()
    except OSError:
        return False
