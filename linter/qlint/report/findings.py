"""qlint's advice."""

from msgspec import Struct

from qlint.core.documents import KeyPath, Span, dotted
from qlint.core.options import SEVERITIES, Severity


class Place(Struct, frozen=True):
    span: Span
    label: str = ""
    text: str = ""
    """The line on which the span starts."""


class TextEdit(Struct, frozen=True):
    span: Span
    text: str


class Fix(Struct, frozen=True):
    """Edits that were checked: they mend the finding, and break no other verdict."""

    description: str
    edits: tuple[TextEdit, ...]
    safe: bool = False
    """It changes no policy, so `qlint fix` applies it without `--unsafe`."""


class Finding(Struct, frozen=True, kw_only=True):
    rule: str
    severity: Severity
    message: str
    place: Place
    object: str | None = None
    path: KeyPath = ()
    related: tuple[Place, ...] = ()
    notes: tuple[str, ...] = ()
    affects: tuple[str, ...] = ()
    clusters: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()

    @property
    def file(self) -> str:
        return self.place.span.file

    @property
    def line(self) -> int:
        return self.place.span.line

    @property
    def column(self) -> int:
        return self.place.span.column

    @property
    def field(self) -> str:
        return dotted(self.path)

    @property
    def rank(self) -> int:
        """0 for an error, and more for what is milder."""
        return SEVERITIES.index(self.severity)
