"""From a file's text to its documents, as `kubectl apply` reads them."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from qlint.core.documents import Document, Span
from qlint.core.fields import text_at
from qlint.read.chunks import Chunk, SeparatorError, split_documents
from qlint.read.nodes import written_maps
from qlint.read.notices import DuplicateKey, IgnoredContent, Malformed, NotAnObject, OverLimit
from qlint.read.origins import FileOrigin, Written
from qlint.read.parse_cache import ParseCache
from qlint.read.parsed import Parsed
from qlint.read.placeholders import (
    Substitution,
    filling,
    has_braces,
    has_format_field,
    is_template_line,
    masking,
)
from qlint.read.yaml_data import Built, build_data
from qlint.read.yaml_events import LimitError, YamlError, consume
from qlint.read.yaml_lines import read_lines

_DEFINITION = "\nkind: CustomResourceDefinition\n"


def parse_text(text: str, file: str) -> list[Document]:
    """The documents up to the first syntax error. One need not have a `kind`."""
    return parse(Chunk(text, file)).documents


def parse(
    whole: Chunk, variables: Mapping[str, str] | None = None, cache: ParseCache | None = None
) -> Parsed:
    """CRDs are left out: they are most of a vendored release by weight, and say nothing about its queues."""
    if whole.text.lstrip()[:1] != "{":
        return _parse_yaml(whole, variables or {}, cache)
    as_json = _parse_json(whole)
    if not as_json.failure and not filling(whole.text, variables or {}):
        return as_json
    if len(as_json.documents) > 1 and "\n---" not in whole.text:
        return as_json
    as_yaml = _parse_yaml(whole, variables or {}, cache)
    return as_json if as_yaml.failure and whole.file.lower().endswith(".json") else as_yaml


def _parse_json(whole: Chunk) -> Parsed:
    from qlint.read.json_values import split_json

    parsed = Parsed()
    try:
        for chunk, value in split_json(whole):
            _collect(value, FileOrigin(Written(chunk), line=chunk.line), parsed)
            parsed.unread_from = chunk.line_at(len(chunk.text))
    except YamlError as error:
        parsed.failure = _failure(error, whole)
    return parsed


def _parse_yaml(whole: Chunk, variables: Mapping[str, str], cache: ParseCache | None) -> Parsed:
    parsed = Parsed()
    try:
        for chunk in split_documents(whole):
            parsed.unread_from, text = chunk.line, chunk.text
            if _DEFINITION in text:
                continue
            if not (variables and filling(text, variables)) and (known := _without_parser(text, cache)):
                origin = FileOrigin(Written(chunk), (), chunk.line_at(known[0]))
                _collect(known[1], origin, parsed)
            else:
                _parse_document(chunk, variables, cache, parsed)
            if parsed.is_template:
                return Parsed(is_template=True)
            if parsed.failure:
                break
    except SeparatorError as error:
        parsed.failure = Malformed(error.span, "only a comment may follow `---` on its line")
    return parsed


def _without_parser(text: str, cache: ParseCache | None) -> tuple[int, Any] | None:
    if cache is None:
        return read_lines(text)
    known = cache.get(text)
    if known is None and (known := read_lines(text)):
        cache.put(text, *known)
    return known


def _parse_document(
    chunk: Chunk, variables: Mapping[str, str], cache: ParseCache | None, parsed: Parsed
) -> None:
    text = chunk.text
    try:
        built, substitution = _build(text, variables, parsed)
    except YamlError as error:
        parsed.failure = _failure(error, chunk)
        parsed.is_template = type(error) is not LimitError and _is_in_template(
            text, error.offset, error.opened_at
        )
        return
    written = Written(chunk, substitution)
    _collect(built.data, FileOrigin(written, (), chunk.line_at(built.start)), parsed)
    parsed.aliased_values = built.aliased_values
    parsed.is_template = built.drops_nulls and has_format_field(text)
    if built.repeats_keys:
        parsed.notices += _duplicate_keys(written)
    if built.ignored_from is not None:
        ignored = len(text) - len(text[built.ignored_from :].lstrip())
        parsed.is_template |= "\n..." not in text and _is_in_template(text, ignored)
        parsed.notices.append(IgnoredContent(chunk.word_at(ignored), "\r---" in text))
    if cache and not (substitution or parsed.is_template or parsed.notices or parsed.aliased_values):
        cache.put(text, built.start, built.data)


def _build(text: str, variables: Mapping[str, str], parsed: Parsed) -> tuple[Built, Substitution | None]:
    build = partial(build_data, aliased_before=parsed.aliased_values)
    filled = filling(text, variables)
    try:
        return consume(text, build, filled.rewrite if filled else None), filled
    except YamlError as error:
        if isinstance(error, LimitError) or not has_braces(text):
            raise
    parsed.needs_filling = True
    masked = masking(text, variables)
    return consume(masked.text, build, masked.rewrite), masked


def _is_in_template(text: str, offset: int, opened_at: int | None = None) -> bool:
    """Template syntax counts only where the parser stumbles: elsewhere, it is inside a string."""
    for place in (offset, offset if opened_at is None else opened_at):
        start = text.rfind("\n", 0, place) + 1
        before = [line for line in text[:start].split("\n") if line.strip()[:1] not in ("", "#")][-1:]
        if any(is_template_line(line) for line in [*before, text[start:].partition("\n")[0]]):
            return True
    return False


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
    elif type(value) is list:
        parsed.lists.append((value, origin))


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
