"""Read a file that is applied as it is."""

import errno
import re
from collections.abc import Iterator

from qlint import relevance
from qlint.core import limits
from qlint.core.documents import Document, Span
from qlint.core.fields import text_at
from qlint.core.inputs import Notice, Skipped
from qlint.read.decoding import as_utf8, refused_encoding
from qlint.read.harvest import Harvest
from qlint.read.notices import Malformed, NotAnObject, OverLimit, Unreadable
from qlint.read.parsed import Parsed
from qlint.read.shelf import Shelf

UNREADABLE = "cannot be read"
_TOO_LARGE = f"its size passes the limit of {limits.FILE_BYTES // 2**20} MiB"
_EMBEDDED_KIND = re.compile(rb"""\bkind["']?[ \t]*+[:=][ \t]*+["']?([A-Z]\w+)""")
_EMBEDDED_NAME = re.compile(
    rb"""\bmetadata\b[\s\S]{0,400}?(?<![\w./-])name["']?[ \t]*+[:=][ \t]*+["']?([^\s"',]*+)"""
)
_LITERAL_NAME = re.compile(rb"[a-z0-9][a-z0-9-]*\}?")
_YTT = re.compile(rb"^#@ ?(?:load\(|overlay/|data/values)|: +#@ ", re.MULTILINE)
_NO_CONTENT = (errno.ENOENT, errno.ELOOP, errno.EINVAL, errno.ENXIO)


def read_plain(shelf: Shelf, path: str, *, named: bool = False) -> Harvest:
    """A fault in a file that does not mention queues is not reported, though it leaves a gap."""
    content = shelf.content(path)
    if error := shelf.errors.get(path):
        problem = "it is a link that leads nowhere" if error.errno == errno.ENOENT else error.strerror
        kinds = frozenset[str]() if error.errno in _NO_CONTENT else None
        notice = Unreadable(Span(path), problem or str(error), named)
        return Harvest([], [notice], [Skipped(path, UNREADABLE, kinds)])
    if len(content) > limits.FILE_BYTES:
        return Harvest([], [OverLimit(Span(path), _TOO_LARGE)], [Skipped(path, _TOO_LARGE)])
    parsed = shelf.parsed(path)
    harvest = Harvest([document for document in parsed.documents if is_object(document)])
    if reason := _why_not_final(content, parsed):
        is_listed = shelf.concerns_queues(path)
        return Harvest(skipped=[Skipped(path, reason, shelf.kinds_named(path))] if is_listed else [])
    if parsed.failure or parsed.is_template:
        unread = as_utf8(content).split(b"\n", parsed.unread_from - 1)[-1]
        if (kinds := relevance.kinds_named(unread)) != frozenset() or shelf.concerns_queues(path):
            harvest.skipped.append(Skipped(path, _why_unread(parsed), kinds))
    if shelf.concerns_queues(path):
        harvest.notices += parsed.notices
        if parsed.failure:
            harvest.notices.append(parsed.failure)
        if parsed.lists or len(harvest.documents) < len(parsed.documents):
            harvest.notices += _almost_objects(parsed)
        if encoding := refused_encoding(content):
            harvest.notices.append(Malformed(Span(path), f"it is in {encoding}; save it as UTF-8"))
    return harvest


def read_supporting(shelf: Shelf, path: str, kinds: frozenset[str]) -> Harvest:
    """The objects of some kinds, from a file that does not mention queues."""
    if kinds.isdisjoint(shelf.kinds_named(path) or ()):
        return Harvest()
    harvest = read_plain(shelf, path)
    harvest.documents = [each for each in harvest.documents if each.data["kind"] in kinds]
    # Repositories are full of other people's templates. Only a gap that could be blamed is listed.
    blamed = relevance.NAMED_KINDS if shelf.parsed(path).is_template else relevance.SUPPORTING_KINDS
    harvest.skipped = [each for each in harvest.skipped if not blamed.isdisjoint(each.kinds or ())]
    return harvest


def is_object(document: Document) -> bool:
    kind, api_version = document.data.get("kind"), document.data.get("apiVersion")
    return type(kind) is str and type(api_version) is str and bool(kind and api_version)


def _why_not_final(content: bytes, parsed: Parsed) -> str | None:
    """Some files parse, though another tool has yet to turn them into manifests."""
    if b"ENC[" in content and any("sops" in document.data for document in parsed.documents):
        return "encrypted with SOPS"
    return (
        "a ytt template, which qlint does not render" if b"#@" in content and _YTT.search(content) else None
    )


def _why_unread(parsed: Parsed) -> str:
    if isinstance(parsed.failure, OverLimit):
        return parsed.failure.problem
    return (
        f"a syntax error at line {parsed.failure.span.line}"
        if parsed.failure
        else "template syntax, which qlint does not render"
    )


def _almost_objects(parsed: Parsed) -> Iterator[Notice]:
    """Most documents without a kind are somebody's settings. These were meant for kubectl."""
    for document in parsed.documents:
        data = document.data
        kind, api_version = text_at(data, "kind"), text_at(data, "apiVersion")
        if is_object(document):
            continue
        if api_version and ("metadata" in data or "spec" in data):
            yield NotAnObject(document.origin.locate(()), "has no `kind`")
        elif kind in relevance.QUEUE_KINDS or (kind and "metadata" in data and "spec" in data):
            yield NotAnObject(document.origin.locate(("kind",)), f"is a {kind} with no `apiVersion`")
    for items, origin in parsed.lists:
        if items and all(text_at(item, "apiVersion") and text_at(item, "metadata", "name") for item in items):
            problem = "is a list of objects; separate them with `---`, or wrap them in a `kind: List`"
            yield NotAnObject(origin.locate(()), problem)


def read_out_of_reach(shelf: Shelf, path: str, what: str) -> Harvest | None:
    """Queues in a page, a script or another tool's template are not judged, but they may exist."""
    content = as_utf8(shelf.content(path))
    if not relevance.concerns_queues(content):
        return None
    kinds = frozenset(name.decode() for name in _EMBEDDED_KIND.findall(content))
    if kinds.isdisjoint(relevance.QUEUE_KINDS) or "CustomResourceDefinition" in kinds:
        return None
    return Harvest(
        skipped=[Skipped(path, f"queues inside {what} are out of reach", kinds, _names_in(content))]
    )


def _names_in(content: bytes) -> frozenset[str] | None:
    """The names of the objects in a text, if each is written out."""
    names = _EMBEDDED_NAME.findall(content)
    if not all(map(_LITERAL_NAME.fullmatch, names)):
        return None
    return frozenset(name.decode().rstrip("}") for name in names) or None
