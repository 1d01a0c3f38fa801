"""Documents with edits made in their text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from qlint.core.documents import Data, KeyPath
from qlint.core.edits import Edit, SetValue
from qlint.core.fields import value_at
from qlint.fixes.data_edits import edited, finest
from qlint.fixes.splices import CannotEditError, Splice, compose, spliced
from qlint.fixes.yaml_edits import Editor
from qlint.read.chunks import Chunk
from qlint.read.origins import FileOrigin, written_at
from qlint.read.yaml_documents import parse

Address = tuple[str, int, int]
"""The file, line and column at which a document starts."""
Objects = Mapping[KeyPath, tuple[Data, FileOrigin]]


class Draft(Struct, frozen=True):
    original: Chunk
    splices: Sequence[Splice] = ()

    @property
    def text(self) -> str:
        return spliced(self.original.text, self.splices)

    def objects(self, variables: Mapping[str, str] | None = None) -> Objects:
        """What the text reads as now: one object, or a List's items, by their place in the document."""
        return _read_objects(self.text, self.original.file, tuple((variables or {}).items()))

    def with_splices(self, later: Iterable[Splice]) -> "Draft":
        draft = self
        for splice in sorted(later, reverse=True):
            draft = Draft(draft.original, compose(draft.splices, splice, draft.text))
        return draft


Drafts = Mapping[Address, Draft]


@lru_cache(maxsize=8)
def _read_objects(text: str, file: str, variables: tuple[tuple[str, str], ...]) -> Objects:
    parsed = parse(Chunk(text, file), dict(variables))
    if parsed.failure:
        raise CannotEditError("the edited text does not parse")
    return {
        each.origin.prefix: (each.data, each.origin)
        for each in parsed.documents
        if isinstance(each.origin, FileOrigin)
    }


def address_of(origin: FileOrigin) -> Address:
    chunk = origin.written.chunk
    return chunk.file, chunk.line, chunk.column


def with_edits(drafts: Drafts, edits: Iterable[Edit]) -> Drafts:
    """Raises `CannotEditError` unless each text then reads as the edits mean, and is otherwise the same."""
    by_document: dict[Address, list[tuple[KeyPath, KeyPath, Edit]]] = {}
    result = dict(drafts)
    for edit in edits:
        origin, path = _written_place(edit)
        address = address_of(origin)
        result.setdefault(address, Draft(origin.written.chunk))
        by_document.setdefault(address, []).append((origin.prefix, path, edit))
    for address, placed in by_document.items():
        result[address] = _edit_document(result[address], placed)
    return result


def _written_place(edit: Edit) -> tuple[FileOrigin, KeyPath]:
    if edit.subject.context and not edit.subject.borrowed:
        raise CannotEditError("the object is kept elsewhere")
    place = written_at(edit.subject.origin, edit.path)
    # A value may come from a key of another name, as in Helm's values. Only the value is then its own.
    if place is None or not (isinstance(edit, SetValue) or place[1][-1:] == edit.path[-1:]):
        raise CannotEditError("it is not written out in YAML or JSON")
    return place


def _edit_document(draft: Draft, edits: Sequence[tuple[KeyPath, KeyPath, Edit]]) -> Draft:
    objects = draft.objects()
    meant = {prefix: data for prefix, (data, _) in objects.items()}
    for prefix, whole_path, whole_edit in edits:
        if prefix not in objects:
            raise CannotEditError("the object is embedded in another")
        meant[prefix] = edited(meant[prefix], whole_path, whole_edit)
        if objects[prefix][0] == meant[prefix] and len(edits) > 1:
            continue  # It is an alias of what an earlier edit changed.
        for path, edit in finest(value_at(objects[prefix][0], *whole_path), whole_path, whole_edit):
            data, origin = objects[prefix]
            root = origin.steps(())[0].node
            splices = Editor(draft.text).splices(root, path, edit, edited(data, path, edit))
            draft = draft.with_splices(splices)
            objects = draft.objects()
    if {prefix: data for prefix, (data, _) in objects.items()} != meant:
        raise CannotEditError("the edit would change other values too, as through an anchor")
    return draft
