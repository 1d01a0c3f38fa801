"""Source lines, for code frames."""

from qlint.core.documents import Span
from qlint.read.decoding import decode
from qlint.read.files import FileSource


class Excerpts:
    def __init__(self, source: FileSource) -> None:
        self._source = source
        self._lines: dict[str, list[str]] = {}

    def line_at(self, span: Span) -> str:
        """The line on which `span` starts, or "" where there is none to show."""
        lines = self.lines_of(span.file)
        return lines[span.line - 1] if 0 < span.line <= len(lines) else ""

    def lines_of(self, file: str) -> list[str]:
        if file not in self._lines:
            try:
                self._lines[file] = decode(self._source.read(file)).split("\n")
            except OSError:
                self._lines[file] = []
        return self._lines[file]
