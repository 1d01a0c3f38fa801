"""From a file's text to its documents, as `kubectl apply` reads them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from msgspec import Struct, field

from qlint.core.documents import Document, Span
from qlint.core.fields import text_at
from qlint.core.inputs import Notice
from qlint.read.chunks import Chunk, SeparatorError, split_documents
from qlint.read.nodes import written_maps
from qlint.read.notices import DuplicateKey, IgnoredContent, Malformed, NotAnObject, OverLimit
from qlint.read.origins import FileOrigin, Written
from qlint.read.placeholders import Substitution, filling, has_braces, is_template, masking
from qlint.read.yaml_data import Built, build_data
from qlint.read.yaml_events import LimitError, YamlError, consume


class Parsed(Struct):
    documents: list[Document] = field(default_factory=list)
    """Every map, with or without a kind."""
    notices: list[Notice] = field(default_factory=list)
    failure: Malformed | OverLimit | None = None
    """What ended the reading."""
    unread_from: int = 0
    """The first line of the document that failed."""
    is_template: bool = False
    """It failed on template syntax. No document is kept then, since any may be conditional."""


def parse_text(text: str, file: str) -> list[Document]:
    """The documents up to the first syntax error. One need not have a `kind`."""
    return parse(text, file).documents


def parse(
    text: str,
    file: str,
    variables: Mapping[str, str] | None = None,
    wanted: Callable[[str], object] | None = None,
) -> Parsed:
    """`wanted` is shown each document's text, and can spare it the parsing."""
    parsed = _parse_json(text, file) if text.lstrip()[:1] == "{" else None
    if (
        parsed is None
        or (parsed.failure and not parsed.documents)
        or (variables and filling(text, variables))
    ):
        as_yaml = _parse_yaml(text, file, variables or {}, wanted)
        if parsed is None or not as_yaml.failure or not file.lower().endswith(".json"):
            parsed = as_yaml
    if isinstance(parsed.failure, Malformed) and is_template(text):
        return Parsed(failure=parsed.failure, unread_from=1, is_template=True)
    return parsed


def _parse_json(text: str, file: str) -> Parsed:
    from qlint.read.json_values import split_json

    parsed = Parsed(unread_from=1)
    try:
        for chunk, value in split_json(text, file):
            _collect(value, FileOrigin(Written(chunk), line=chunk.line), parsed)
            parsed.unread_from = chunk.line_at(len(chunk.text))
    except YamlError as error:
        parsed.failure = _failure(error, Chunk(text, file))
        if "\n---" in text:
            return Parsed(failure=parsed.failure, unread_from=1)
    return parsed


def _parse_yaml(
    text: str, file: str, variables: Mapping[str, str], wanted: Callable[[str], object] | None
) -> Parsed:
    parsed, aliased = Parsed(unread_from=1), 0
    try:
        for chunk in split_documents(text, file):
            parsed.unread_from = chunk.line
            if wanted and not wanted(chunk.text):
                continue
            try:
                built, substitution = _build(chunk.text, variables, aliased)
            except YamlError as error:
                parsed.failure = _failure(error, chunk)
                break
            aliased = built.aliased_values
            written = Written(chunk, substitution)
            _collect(built.data, FileOrigin(written, line=chunk.line_at(built.start)), parsed)
            if built.repeats_keys:
                parsed.notices += _duplicate_keys(written)
            if built.ignored_from is not None:
                parsed.notices.append(_ignored_content(chunk, built.ignored_from))
    except SeparatorError as error:
        parsed.failure = Malformed(error.span, "only a comment may follow `---` on its line")
    return parsed


def _build(text: str, variables: Mapping[str, str], aliased: int) -> tuple[Built, Substitution | None]:
    build = partial(build_data, aliased_before=aliased) if aliased else build_data
    substitution = filling(text, variables) if variables else None
    try:
        return consume(text, build, substitution.rewrite if substitution else None), substitution
    except YamlError as error:
        if isinstance(error, LimitError) or not has_braces(text) or is_template(text):
            raise
    substitution = masking(text, variables)
    return consume(substitution.text, build, substitution.rewrite), substitution


def _failure(error: YamlError, chunk: Chunk) -> Malformed | OverLimit:
    span = chunk.word_at(error.offset)
    if isinstance(error, LimitError):
        return OverLimit(span, error.problem)
    opened_at = None if error.opened_at is None else chunk.word_at(error.opened_at)
    return Malformed(span, error.problem, opened_at if opened_at and opened_at.line != span.line else None)


def _collect(value: Any, origin: FileOrigin, parsed: Parsed) -> None:
    if type(value) is dict:
        if type(value.get("items")) is list and "kind" in value:
            _collect_items(value, origin, parsed)
        else:
            parsed.documents.append(Document(value, origin))
    elif type(value) is list and any(text_at(item, "apiVersion") for item in value):
        problem = "is a list of objects; separate them with `---`, or wrap them in a `kind: List`"
        parsed.notices.append(NotAnObject(origin.locate(()), problem))


def _collect_items(wrapper: dict[str, Any], origin: FileOrigin, parsed: Parsed) -> None:
    """kubectl flattens anything with `items`, and a `JobList` lends `Job` to items that have no type."""
    item_kind = text_at(wrapper, "kind").removesuffix("List")
    for index, item in enumerate(wrapper["items"]):
        item_origin = origin.within(("items", index))
        if type(item) is not dict:
            parsed.notices.append(NotAnObject(item_origin.locate(()), "is a List's item, and not a map"))
        elif type(item.get("items")) is list:
            parsed.notices.append(NotAnObject(item_origin.locate(()), "is a List within a List"))
        elif item_kind and "kind" not in item and "apiVersion" not in item:
            typed = {"apiVersion": text_at(wrapper, "apiVersion"), "kind": item_kind, **item}
            parsed.documents.append(Document(typed, item_origin))
        else:
            parsed.documents.append(Document(item, item_origin))


def _duplicate_keys(written: Written) -> Iterator[DuplicateKey]:
    for node in written_maps(written.root):
        seen: dict[str, Span] = {}
        for key in (entry.key for entry in node.entries if not entry.merges):
            if key.text in seen:
                yield DuplicateKey(key.span, key.text, seen[key.text])
            seen[key.text] = key.span


def _ignored_content(chunk: Chunk, document_end: int) -> IgnoredContent:
    rest = chunk.text[document_end:]
    return IgnoredContent(chunk.word_at(document_end + len(rest) - len(rest.lstrip())))
