"""The name that was probably meant."""

import re
from collections.abc import Iterable

_SEPARATORS = re.compile(r"[-_./]")
_LEAST_LIKENESS = 0.7


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The likeliest of `candidates`: a slip of the keys, or a word more or less. Ties go by the alphabet."""
    scored = [(-_likeness(name, other), other) for other in set(candidates) if other != name]
    best = min(scored, default=None)
    return best[1] if best and -best[0] >= _LEAST_LIKENESS else None


def _likeness(name: str, other: str) -> float:
    from difflib import SequenceMatcher

    name, other = name.lower(), other.lower()
    words, other_words = set(_SEPARATORS.split(name)), set(_SEPARATORS.split(other))
    matcher = SequenceMatcher(None, name, other)
    if words <= other_words or other_words <= words or sorted(name) == sorted(other):
        return max(matcher.ratio(), _LEAST_LIKENESS + matcher.ratio() / 10)
    return matcher.ratio() if matcher.real_quick_ratio() >= _LEAST_LIKENESS else 0.0
