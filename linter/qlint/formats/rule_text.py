"""A rule's own words, as the one Markdown text behind `qlint rules NAME`, the docs and SARIF's help."""

import json
from inspect import cleandoc

from qlint.formats.escaping import markdown_block
from qlint.rules.api import Example, Rule

_LANGUAGES = {"py": "python", "toml": "toml", "json": "json", "ipynb": "json"}


def rule_markdown(rule: Rule) -> str:
    lines = [rule.summary, "", f"Default severity: {rule.severity}.", "", cleandoc(rule.why), ""]
    if rule.options:
        defaults = ", ".join(f"`{name} = {json.dumps(value)}`" for name, value in rule.options.items())
        lines += [f"Options, with their defaults: {defaults}.", ""]
    lines += ["This is reported:", "", *_example(rule.failing), "This is not:", "", *_example(rule.passing)]
    return "\n".join(lines)


def _example(example: Example) -> list[str]:
    lines = []
    for name, text in ({"": example} if isinstance(example, str) else example).items():
        language = _LANGUAGES.get(name.rpartition(".")[2], "yaml")
        lines += [f"`{name}`", ""] if name else []
        lines += [*markdown_block(example_text(text).splitlines(), language), ""]
    return lines


def example_text(text: str) -> str:
    """An example may be indented to suit the code around it."""
    from textwrap import dedent

    return dedent(text).strip("\n") + "\n"
