"""From a configuration file to the options of a run."""

import tomllib
from pathlib import Path

import msgspec

from qlint.core.errors import QlintError
from qlint.core.options import Options


def read_options(file: Path) -> Options:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        return msgspec.convert(table.get("tool", {}).get("qlint", table), Options)
    except (ValueError, msgspec.ValidationError) as error:
        raise QlintError(f"{file}: {error}") from None
