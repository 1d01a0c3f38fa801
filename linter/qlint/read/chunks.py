"""The text of one document, cut from its file the way kubectl cuts it: by lines, before any parsing."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from qlint.core.documents import Span

_SEPARATOR = re.compile(r"\n---(.*)")


class Chunk:
    __slots__ = ("_line_starts", "column", "file", "line", "text")

    def __init__(self, text: str, file: str, line: int = 1, column: int = 1) -> None:
        self.text = text
        self.file = file
        self.line = line
        self.column = column
        self._line_starts: list[int] | None = None

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, *self._position(start), *self._position(end))

    def word_at(self, offset: int) -> Span:
        """For an error, which has only a start. At the end of the text, that is its last character."""
        offset = max(0, min(offset, len(self.text.rstrip()) - 1))
        word = re.match(r"\S{1,60}", self.text[offset : offset + 60])
        line, column = self._position(offset)
        return Span(self.file, line, column, line, column + (word.end() if word else 1))

    def _position(self, offset: int) -> tuple[int, int]:
        # Not the parsers' own lines: they disagree on which characters end one.
        if self._line_starts is None:
            self._line_starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        index = bisect_right(self._line_starts, offset) - 1
        return self.line + index, offset - self._line_starts[index] + (1 if index else self.column)


class SeparatorError(Exception):
    """Something other than a comment follows `---`."""

    def __init__(self, span: Span) -> None:
        self.span = span


def split_documents(text: str, file: str) -> Iterator[Chunk]:
    """Raises `SeparatorError` in place of the document before a bad separator, which kubectl loses too."""
    start, line = 0, 1
    if "---" in text:
        for separator in _SEPARATOR.finditer("\n" + text):
            before = text[start : separator.start()]
            separator_line = line + before.count("\n")
            if separator[1].strip()[:1] not in ("", "#"):
                raise SeparatorError(Span(file, separator_line, 1, separator_line, len(separator[0])))
            if before:
                yield Chunk(before, file, line)
            start, line = separator.end(), separator_line + 1
    if start < len(text):
        yield Chunk(text[start:], file, line)
