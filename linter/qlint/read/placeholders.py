"""Text that is filled in before kubectl sees it: placeholders, which stay strings, and templates."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from qlint.core.unknown import PLACEHOLDER
from qlint.read.masks import mask, unmask

_LONGEST_LINE = 2000
_BRACED = re.compile(r"\{\{[^\n]{0,400}?\}\}|\$\{[^{}\n]{0,400}\}")
_NAME = re.compile(r"[\s${}(<.-]*(?:Values\.)?([\w .-]*\w)")
_STRUCTURAL = re.compile(
    r"""\{\{[-~]?\s*+(?:/\*|[#/]\w|\$\w++\s*+:?=|(?:if|else|end|range|with|define|block|template)\b)
      | \{\{[^}]{0,400}\b(?:toYaml|toJson|to_yaml|to_nice_yaml|n?indent)\b | \{\{[^{}]*+$
      | \{%[-+]?\s*+(?:if|for|set|include|extends|macro|block|raw)\b | \{\#\s | %\{~?\s*+(?:if|for)\b
      | <%[-=\s] | ^(?!.*[})>]:\s)\s*+
        (?:\{\{.*\}\}|\$\{.*\}|\$\(.*\)|\$[A-Za-z_]\w*|__\w+__|<[^<>]+>|\.\.\.)\s*+$""",
    re.VERBOSE,
)
_FORMAT_FIELD = re.compile(r"[:-] ++\{[A-Za-z_]\w*+\} *+$", re.MULTILINE)


class Substitution(NamedTuple):
    """What the parser is given in place of a text of the same length, and what to do to its scalars."""

    text: str
    rewrite: Callable[[str], str]


def is_template_line(line: str) -> bool:
    """Whether it adds or removes whole lines, so that no placeholder can stand in."""
    return _STRUCTURAL.search(line[:_LONGEST_LINE]) is not None


def has_format_field(text: str) -> bool:
    """`name: {name}` is for Python's `format`, though it parses as a map."""
    return _FORMAT_FIELD.search(text) is not None


def has_braces(text: str) -> bool:
    return "{{" in text or "${" in text


def filling(text: str, variables: Mapping[str, str]) -> Substitution | None:
    """Variables go into scalars rather than the text, so that positions stay right."""
    if not variables or not PLACEHOLDER.search(text):
        return None
    return Substitution(text, partial(fill, variables=variables))


def masking(text: str, variables: Mapping[str, str]) -> Substitution:
    """For a text that does not parse because its placeholders look like flow maps."""
    lines = (line if is_template_line(line) else _masked(line) for line in text.split("\n"))
    return Substitution("\n".join(lines), lambda value: fill(unmask(value), variables))


def outline(template: str) -> Substitution:
    """A Helm template without its control lines. It often parses, which is enough to find a key's line."""
    lines = (" " * len(line) if _is_action(line.strip()) else _masked(line) for line in template.split("\n"))
    return Substitution("\n".join(lines), unmask)


def _is_action(line: str) -> bool:
    return line.startswith("{{") and line.endswith("}}") and "}}:" not in line


def _masked(line: str) -> str:
    return _BRACED.sub(lambda found: mask(found[0]), line)


def fill(text: str, variables: Mapping[str, str]) -> str:
    """A variable is given by its name (`GPUS`) or by its whole placeholder (`${GPUS}`)."""

    def value_of(found: re.Match[str]) -> str:
        placeholder = found[0]
        name = _NAME.match(placeholder[2:-2] if placeholder.startswith("__") else placeholder)
        return variables.get(placeholder, variables.get(name[1], placeholder) if name else placeholder)

    return PLACEHOLDER.sub(value_of, text) if variables else text
