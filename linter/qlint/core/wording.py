"""Small pieces of English that rules and outputs share."""

from collections.abc import Iterable


def counted(number: object, noun: str, plural: str = "") -> str:
    """`1 pod`, `3 pods`."""
    shown = f"{number:,}" if isinstance(number, int) else number
    return f"{shown} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], joiner: str = "and", most: int = 6) -> str:
    """`a, b and c`; past `most` items, `a, b and 7 more`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
