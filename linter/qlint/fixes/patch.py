"""What a fix would change, as a unified diff."""

import codecs
from collections.abc import Iterator
from difflib import unified_diff

from qlint.fixes.files import exact_text


def diff_lines(file: str, old: bytes, new: bytes) -> Iterator[str]:
    """Each line ends in a line feed, and keeps its carriage return, so that `git apply` takes them."""
    for line in unified_diff(_lines(old), _lines(new), f"a/{file}", f"b/{file}"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(content: bytes) -> list[str]:
    mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
    *whole, last = (mark + exact_text(content)).split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
