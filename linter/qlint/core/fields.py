"""Typed reads of plain data. A value of another type reads as absent, so refused objects are safe too."""

from typing import Any

from qlint.core.documents import Data
from qlint.core.unknown import Answer, Count, has_placeholder, unfilled


def value_at(data: Any, *path: str | int) -> Any:
    for step in path:
        if type(data) is dict:
            data = data.get(step)
        elif type(data) is list and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def map_at(data: Any, *path: str | int) -> Data:
    value = value_at(data, *path)
    return value if type(value) is dict else {}


def list_at(data: Any, *path: str | int) -> list[Any]:
    value = value_at(data, *path)
    return value if type(value) is list else []


def maps_at(data: Any, *path: str | int) -> list[Data]:
    """A list of maps. Any other item reads as empty, so that indexes still match the manifest's."""
    return [item if type(item) is dict else {} for item in list_at(data, *path)]


def text_at(data: Any, *path: str | int, default: str = "") -> str:
    value = value_at(data, *path)
    return value if type(value) is str else default


def texts_at(data: Any, *path: str | int) -> tuple[str, ...]:
    return tuple(item if type(item) is str else "" for item in list_at(data, *path))


def labels_at(data: Any, *path: str | int) -> dict[str, str]:
    return {key: value for key, value in map_at(data, *path).items() if type(value) is str}


def count_at(data: Any, *path: str | int) -> Count | None:
    value = value_at(data, *path)
    if type(value) is int:
        return value
    return unfilled(value) if type(value) is str and has_placeholder(value) else None


def count_or(default: Count, data: Any, *path: str | int) -> Count:
    value = count_at(data, *path)
    return default if value is None else value


def flag_at(data: Any, *path: str | int, default: bool = False) -> Answer:
    value = value_at(data, *path)
    if type(value) is bool:
        return value
    return unfilled(value) if type(value) is str and has_placeholder(value) else default
