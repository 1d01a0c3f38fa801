"""What reading yields."""

from collections.abc import Sequence

from msgspec import Struct

from qlint.core.documents import Document, Span


class Notice(Struct, frozen=True):
    """Something about a file rather than an object. Each subclass has a rule that words it."""

    span: Span


class Skipped(Struct, frozen=True):
    """An input that concerns queues and was not read, or not all of it."""

    path: str
    reason: str
    kinds: frozenset[str] | None = None
    """The kinds, by name, that it may define. `None` is any."""
    names: frozenset[str] | None = None
    """The names that it may define. `None` is any."""


class Inputs(Struct, frozen=True, kw_only=True):
    documents: Sequence[Document] = ()
    """In input order."""
    notices: Sequence[Notice] = ()
    skipped: Sequence[Skipped] = ()
    projects: frozenset[str] = frozenset()
    """Folders with a licence or a repository root of their own."""
    mentioning_qlint: Sequence[str] = ()
    """The files that were judged and contain `qlint:`, as a suppression comment does."""
    files_seen: int = 0
    files_read: int = 0
    """Those that concern queues."""
