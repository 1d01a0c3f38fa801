"""From an object that Helm printed, back to its template or to the values. Helm names only the file."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from qlint.core.documents import Data, KeyPath, Origin, Part, Span
from qlint.core.fields import text_at, value_at
from qlint.read.chunks import Chunk, SeparatorError, split_documents
from qlint.read.layers import Layer
from qlint.read.nodes import Node
from qlint.read.origins import DerivedOrigin, FileOrigin, PinnedOrigin, Written
from qlint.read.placeholders import outline

_VALUES_PATH = re.compile(r"\.Values((?:\.\w+)+)")


class Template:
    """A template's documents, each in outline."""

    def __init__(self, text: str, file: str) -> None:
        self._whole = Chunk(text, file)

    @cached_property
    def _outlines(self) -> dict[str, list[FileOrigin]]:
        try:
            chunks = list(split_documents(self._whole))
        except SeparatorError:
            chunks = [self._whole]
        outlines: dict[str, list[FileOrigin]] = {}
        for chunk in chunks:
            if kind := re.search(r"^kind: *[\"']?(\w+)", chunk.text, re.MULTILINE):
                first = re.search(r"^\w", chunk.text, re.MULTILINE) or kind
                written = Written(chunk, outline(chunk.text), is_sound=False)
                outlines.setdefault(kind[1], []).append(
                    FileOrigin(written, line=chunk.line_at(first.start()))
                )
        return outlines

    def outline_of(self, data: Data, ordinal: int) -> Origin:
        """`ordinal` counts the objects of this kind that came from this template before."""
        outlines = self._outlines.get(data["kind"])
        if not outlines:
            return PinnedOrigin(Span(self._whole.file))
        if len(outlines) > 1:
            name = text_at(data, "metadata", "name")
            for each in outlines:
                if each.steps(("metadata", "name"))[-1].node.text == name:
                    return each
        return outlines[ordinal % len(outlines)]


class ChartOrigin(DerivedOrigin):
    def __init__(self, data: Data, template: Origin, values: Sequence[Layer]) -> None:
        """`values` has the latest first."""
        super().__init__(template)
        self._data = data
        self._values = values

    def trace(self, path: KeyPath) -> tuple[Origin, KeyPath]:
        value = value_at(self._data, *path)
        inner, node = self._in_template(path)
        is_scalar = value is not None and type(value) not in (dict, list)
        is_literal = node is not None and len(inner) == len(path) and "{{" not in node.text
        if is_scalar and not is_literal and (found := self._in_values(path, value, node)):
            return found
        if is_literal or not isinstance(self.base, FileOrigin):
            return self.base, inner
        return _Unwritable(self.base), inner + path[len(inner) :]

    def _in_template(self, path: KeyPath) -> tuple[KeyPath, Node | None]:
        if not isinstance(self.base, FileOrigin):
            return (), None
        node, inner = self.base.written.root, list[str | int]()
        for depth, step in enumerate(path):
            if isinstance(step, int) and node.items:
                step = self._item_for(node, step, path[depth + 1 :], value_at(self._data, *path))
                node = node.items[step].resolved
            elif isinstance(step, str) and step in node.effective:
                node = node.effective[step].value.resolved
            else:
                break
            inner.append(step)
        return tuple(inner), node

    @staticmethod
    def _item_for(sequence: Node, index: int, rest: KeyPath, value: Any) -> int:
        """A `range` makes many items of one and an `if` drops some, so the index alone may mislead."""
        likeliest = min(index, len(sequence.items) - 1)
        candidates = (likeliest, *range(len(sequence.items))) if value is not None else ()
        return next((each for each in candidates if _may_give(sequence.items[each], rest, value)), likeliest)

    def _in_values(self, path: KeyPath, value: Any, node: Node | None) -> tuple[Origin, KeyPath] | None:
        named = [tuple(each.split(".")[1:]) for each in _VALUES_PATH.findall(node.text if node else "")]
        for layer in self._values:
            equal = [own for own, scalar in _scalars(layer.value) if str(scalar) == str(value)]
            ranked = sorted(
                ((own in named, _shared_ending(own, path), own) for own in equal),
                key=lambda each: each[:2],
                reverse=True,
            )
            if ranked and (len(ranked) == 1 or ranked[0][:2] > ranked[1][:2]):
                is_named, shared, own = ranked[0]
                # A small number equals many things by chance.
                if is_named or shared or (not named and (type(value) is str or len(ranked) == 1)):
                    return layer.origin, layer.inner + own
        return None


class _Unwritable:
    """A place in a template that computes its value, where no edit can be made."""

    def __init__(self, outlined: FileOrigin) -> None:
        self._outlined = outlined
        self.file = outlined.file
        self.line = outlined.line

    def locate(self, path: KeyPath, part: Part = "value") -> Span:
        return self._outlined.locate(path, part)


def _may_give(item: Node, path: KeyPath, value: Any) -> bool:
    """Whether it has the keys of `path`, as far as the next list, and no other text at their end."""
    node = item.resolved
    for step in path:
        if isinstance(step, int):
            return True
        if step not in node.effective:
            return "{{" in node.text
        node = node.effective[step].value.resolved
    return type(value) is not str or "{{" in node.text or node.text == value


def _scalars(values: Any) -> Iterator[tuple[KeyPath, Any]]:
    pending: list[tuple[KeyPath, Any]] = [((), values)]
    while pending:
        path, value = pending.pop()
        if type(value) is dict:
            pending += [((*path, key), inner) for key, inner in value.items()]
        elif type(value) is list:
            pending += [((*path, index), inner) for index, inner in enumerate(value)]
        else:
            yield path, value


def _shared_ending(left: KeyPath, right: KeyPath) -> int:
    pairs = zip(reversed(left), reversed(right), strict=False)
    return next(
        (count for count, (own, other) in enumerate(pairs) if own != other), min(len(left), len(right))
    )
