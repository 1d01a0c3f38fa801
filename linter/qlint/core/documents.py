"""Plain data as it was read, and the way back from a key path to its place in a file."""

from typing import Any, Literal, Protocol

from msgspec import Struct

Data = dict[str, Any]
KeyPath = tuple[str | int, ...]
Part = Literal["value", "key"]


class Span(Struct, frozen=True, order=True):
    """A stretch of a file. Lines and columns count code points from 1; the end column is exclusive."""

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    cell: int = 0
    """The notebook cell, from 1. It is 0 in any other file."""


class Origin(Protocol):
    """Where a document came from. Only `locate` may be slow: it runs for findings alone."""

    @property
    def file(self) -> str:
        """The path as reports show it, with forward slashes."""

    @property
    def line(self) -> int:
        """The document's first line."""

    def locate(self, path: KeyPath, part: Part = "value") -> Span:
        """The place of `path`, or of its nearest ancestor that is written out."""


class Document(Struct, frozen=True, eq=False):
    """One object as kubectl would send it: JSON types only, nulls dropped from maps, Lists flattened."""

    data: Data
    origin: Origin
    root: str | None = None
    """The kustomize root or chart that rendered it."""


def dotted(path: KeyPath) -> str:
    """`("spec", "tasks", 0, "name")` as `spec.tasks[0].name`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")
