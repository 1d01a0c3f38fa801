"""Small pieces of English that rules and outputs share."""

from collections.abc import Iterable

_LONGEST_CHAIN = 20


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


def did_you_mean(meant: object) -> str:
    """The end of a message, or nothing."""
    return f"; did you mean {meant}?" if meant else ""


def chained(names: Iterable[str]) -> str:
    """`a -> b -> c`, without the middle of a long chain."""
    words = list(names)
    if len(words) > _LONGEST_CHAIN:
        half = _LONGEST_CHAIN // 2
        words[half:-half] = [f"({len(words) - 2 * half:,} more)"]
    return " -> ".join(words)
