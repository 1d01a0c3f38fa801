"""Files of cases, one JSON object a line."""

import json
from collections.abc import Iterable
from pathlib import Path

from qlint.core.documents import Data
from tools.errors import ToolError
from tools.manifests import dump_all

_REQUIRED = ("name", "command", "manifests")


def new_case(name: str, about: str, command: str, objects: Iterable[Data]) -> Data:
    return {"name": name, "about": about, "command": command, "manifests": dump_all(objects)}


def read_cases(path: Path) -> list[Data]:
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
    except (OSError, UnicodeError) as error:
        raise ToolError(f"{path}: {error}") from None
    return [_parse(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line.strip()]


def _parse(line: str, place: str) -> Data:
    try:
        case = json.loads(line)
    except ValueError as error:
        raise ToolError(f"{place}: not JSON: {error}") from None
    if not isinstance(case, dict) or not all(isinstance(case.get(key), str) for key in _REQUIRED):
        raise ToolError(f"{place}: a case needs {', '.join(_REQUIRED)}")
    return case
