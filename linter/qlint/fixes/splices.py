"""Replacements in a text, by offset."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct


class CannotEditError(Exception):
    """The text cannot be changed to mean what was proposed."""


class Splice(Struct, frozen=True, order=True):
    """Replaces the characters from `start` up to, not including, `end`."""

    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = [], 0
    for splice in sorted(splices):
        pieces += [text[done : splice.start], splice.text]
        done = splice.end
    return "".join([*pieces, text[done:]])


def compose(earlier: Sequence[Splice], later: Splice, edited: str) -> list[Splice]:
    """Splices of the original that do the work of both. `later` changes `edited`, which `earlier` made."""
    before, after = [], []
    start, end = later.start, later.end
    shift = start_shift = end_shift = 0
    for splice in earlier:
        begins = splice.start + shift
        ends = begins + len(splice.text)
        shift += splice.growth
        if ends < later.start:
            before.append(splice)
            start_shift = end_shift = shift
        elif begins > later.end:
            after.append(splice)
        else:
            start, end, end_shift = min(start, begins), max(end, ends), shift
    text = edited[start : later.start] + later.text + edited[later.end : end]
    return [*before, Splice(start - start_shift, end - end_shift, text), *after]


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]
