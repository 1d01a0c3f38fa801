"""The third value: what the inputs do not settle."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NoReturn

from msgspec import Struct

PLACEHOLDER = re.compile(
    r"""\$\{[^{}]*\} | \$\([A-Za-z_]\w*\) | \$[A-Za-z_]\w* | \{\{.*?\}\}
      | __[A-Z][A-Z0-9_]*?__ | <[A-Za-z][\w .:/-]*>""",
    re.VERBOSE,
)


class Unknown(Struct, frozen=True):
    """Stands for an answer, a count or an amount. Sums and products with it stay unknown."""

    reason: str
    """What is missing, as a clause: "${GPUS} has no value"."""

    def __bool__(self) -> NoReturn:
        # `if matches(...)` would turn "unknown" into a guess.
        raise TypeError(f"an unknown was taken for true or false: {self.reason}")

    def __add__(self, other: "int | Unknown") -> "Unknown":
        return self

    __radd__ = __mul__ = __rmul__ = __add__


Answer = bool | Unknown
"""Test it with `is True` or `is False`."""

Count = int | Unknown


def has_placeholder(text: str) -> bool:
    return PLACEHOLDER.search(text) is not None


def unfilled(text: str) -> Unknown:
    """The unknown that a text with a placeholder stands for."""
    found = PLACEHOLDER.search(text)
    return Unknown(f"{found[0] if found else text} has no value")


@lru_cache(maxsize=4096)
def same_text(left: str, right: str) -> Answer:
    """A placeholder equals itself, and may equal any text that fits around it."""
    if left == right:
        return True
    left_parts, right_parts = PLACEHOLDER.split(left), PLACEHOLDER.split(right)
    if len(left_parts) == len(right_parts) == 1:
        return False
    if len(left_parts) == 1:
        return unfilled(right) if _fits_around(right_parts, left) else False
    if len(right_parts) == 1:
        return unfilled(left) if _fits_around(left_parts, right) else False
    short_head, long_head = sorted((left_parts[0], right_parts[0]), key=len)
    short_tail, long_tail = sorted((left_parts[-1], right_parts[-1]), key=len)
    return unfilled(left) if long_head.startswith(short_head) and long_tail.endswith(short_tail) else False


def _fits_around(parts: list[str], text: str) -> bool:
    return text.startswith(parts[0]) and text[len(parts[0]) :].endswith(parts[-1])


def all_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = True
    for answer in answers:
        if answer is False:
            return False
        if result is True:
            result = answer
    return result


def any_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = False
    for answer in answers:
        if answer is True:
            return True
        if result is False:
            result = answer
    return result


def negate(answer: Answer) -> Answer:
    return answer if isinstance(answer, Unknown) else not answer


def larger(left: Count, right: Count) -> Count:
    if isinstance(left, Unknown):
        return left
    return right if isinstance(right, Unknown) else max(left, right)


def smaller(left: Count, right: Count) -> Count:
    if isinstance(left, Unknown):
        return left
    return right if isinstance(right, Unknown) else min(left, right)
