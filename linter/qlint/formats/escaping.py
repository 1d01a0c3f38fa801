"""Keep text from a manifest from acting as anything but text."""

import re

# Control characters, line separators, direction overrides, lone surrogates and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!#@:]")


def escaped(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable(text: str) -> str:
    """On one line, with nothing that a terminal, an XML parser or a CI runner would obey."""
    # GitHub's runner takes `##[` for a command anywhere in a line.
    return escaped(text).replace("##[", "## [")


def markdown_text(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text))


def markdown_block(lines: list[str], language: str = "text") -> list[str]:
    """A fenced block that none of its lines can close."""
    longest = max((len(run) for line in lines for run in re.findall("`+", line)), default=0)
    fence = "`" * max(3, longest + 1)
    return [fence + language, *lines, fence]
