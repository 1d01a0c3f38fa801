"""Text that is filled in before kubectl sees it: placeholders, which stay strings, and templates."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from qlint.core.unknown import PLACEHOLDER
from qlint.read.masks import mask, unmask

_BRACED = re.compile(r"\{\{[^\n]{0,400}?\}\}|\$\{[^{}\n]{0,400}\}")
_NAME = re.compile(r"[\s${}(<.-]*(?:Values\.)?([\w .-]*\w)")
_STRUCTURAL = re.compile(
    r"""\{\{[-~]?\s*(?:/\*|[#/]\w|\$\w+\s*:?=|(?:if|else|end|range|with|define|block|template)\b)
      | \{\{[^\n}]{0,400}\b(?:toYaml|toJson|to_yaml|to_nice_yaml|n?indent)\b
      | \{%[-+]?\s*(?:if|for|set|include|extends|macro|block|raw)\b | %\{~?\s*(?:if|for)\b | <%[-=\s]
      | ^[ \t]*+(?:\{\{[^\n]*\}\}|\$\{[^\n]*\}|\$[A-Za-z_]\w*|\$\([^\n]*\)|__[A-Z0-9_]+__|\.\.\.[^\n]+)[ \t]*$
      | ^[ \t]++\.\.\.[ \t]*$""",
    re.VERBOSE | re.MULTILINE,
)


class Substitution(NamedTuple):
    """What the parser is given in place of a text of the same length, and what to do to its scalars."""

    text: str
    rewrite: Callable[[str], str]


def is_template(text: str) -> bool:
    """Whether it has syntax that adds or removes whole lines, so that no placeholder can stand in."""
    return _STRUCTURAL.search(text) is not None


def has_braces(text: str) -> bool:
    return "{{" in text or "${" in text


def filling(text: str, variables: Mapping[str, str]) -> Substitution | None:
    """Variables go into scalars rather than the text, so that positions stay right."""
    if not variables or not PLACEHOLDER.search(text):
        return None
    return Substitution(text, partial(fill, variables=variables))


def masking(text: str, variables: Mapping[str, str]) -> Substitution:
    """For a text that does not parse because its placeholders look like flow maps."""
    masked = _BRACED.sub(lambda found: mask(found[0]), text)
    return Substitution(masked, lambda value: fill(unmask(value), variables))


def fill(text: str, variables: Mapping[str, str]) -> str:
    """A variable is given by its name (`GPUS`) or by its whole placeholder (`${GPUS}`)."""

    def value_of(found: re.Match[str]) -> str:
        placeholder = found[0]
        name = _NAME.match(placeholder[2:-2] if placeholder.startswith("__") else placeholder)
        return variables.get(placeholder, variables.get(name[1], placeholder) if name else placeholder)

    return PLACEHOLDER.sub(value_of, text) if variables else text
