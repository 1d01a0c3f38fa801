"""Tables for a terminal and for Markdown."""

from collections.abc import Collection, Sequence

from qlint.formats.escaping import markdown_text, printable
from qlint.formats.terminal import Style

Row = Sequence[str]

_GAP = "  "
_ROOM_FOR_LAST_COLUMN = 20


def text_table(
    header: Row, rows: Sequence[Row], style: Style, *, numbers: Collection[int] = (), indent: str = "  "
) -> list[str]:
    """The columns in `numbers` are set to the right. The last one wraps, or moves below its row."""
    cells = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header) - 1)]
    taken = len(indent) + sum(widths) + len(_GAP) * len(widths)
    needed = min(max(len(row[-1]) for row in cells), _ROOM_FOR_LAST_COLUMN)
    below = style.width is not None and taken + needed > style.width
    blocks = []
    for row in cells:
        padded = (
            row[n].rjust(width) if n in numbers else row[n].ljust(width) for n, width in enumerate(widths)
        )
        lead = indent + "".join(cell + _GAP for cell in padded)
        block = (
            [lead, *style.paragraph(indent + "    ", row[-1])] if below else style.paragraph(lead, row[-1])
        )
        blocks.append([line.rstrip() for line in block if line.strip()])
    return [
        *(style.paint(line, "faint") for line in blocks[0]),
        *(line for block in blocks[1:] for line in block),
    ]


def markdown_table(header: Row, rows: Sequence[Row], most: int = 500) -> list[str]:
    lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in (header, *rows[:most])]
    lines.insert(1, "|" + " --- |" * len(header))
    return (
        [*lines, "", f"{len(rows) - most:,} more rows did not fit here.", ""] if rows[most:] else [*lines, ""]
    )
