"""From edited documents to a file's new bytes. The encoding, its mark and every line end stay as they are."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from qlint.fixes.drafts import Drafts
from qlint.fixes.splices import CannotEditError, Splice, line_starts, spliced
from qlint.read.decoding import detect_encoding
from qlint.read.files import FileSource
from qlint.report.findings import TextEdit


class Files:
    def __init__(self, source: FileSource) -> None:
        self._source = source
        self._line_end = cache(self._usual_line_end)

    def text_edits(self, drafts: Drafts) -> tuple[TextEdit, ...]:
        edits = []
        for _, draft in sorted(drafts.items()):
            chunk = draft.original
            new_line = self._line_end(chunk.file) + " " * chunk.margin
            for splice in draft.splices:
                edits.append(
                    TextEdit(chunk.span(splice.start, splice.end), splice.text.replace("\n", new_line))
                )
        return tuple(edits)

    def edited(self, edits: Iterable[TextEdit]) -> dict[str, bytes]:
        by_file = defaultdict(list)
        for edit in edits:
            by_file[edit.span.file].append(edit)
        return {file: _edited(self._source.read(file), its_edits) for file, its_edits in by_file.items()}

    def _usual_line_end(self, file: str) -> str:
        text = exact_text(self._source.read(file))
        return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def exact_text(content: bytes) -> str:
    """Unlike the reader's text, it has its carriage returns and encodes back to the same bytes."""
    mark, encoding = detect_encoding(content)
    try:
        return content[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        raise CannotEditError(f"the file is not valid {encoding}") from None


def _edited(content: bytes, edits: Iterable[TextEdit]) -> bytes:
    mark, encoding = detect_encoding(content)
    text = exact_text(content)
    starts = line_starts(text)

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + column - 1

    splices = (
        Splice(offset(span.line, span.column), offset(span.end_line, span.end_column), replacement)
        for span, replacement in ((edit.span, edit.text) for edit in edits)
    )
    return mark + spliced(text, splices).encode(encoding)
