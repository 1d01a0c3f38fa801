from typing import Any

import click

from qlint.cli.output import complain, output_flags, take_output
from qlint.formats.rule_list import render_rules
from qlint.rules.catalogue import load_catalogue


@click.command("rules")
@click.argument("name", required=False)
@output_flags(("text", "json", "markdown"))
def command(name: str | None, **flags: Any) -> int:
    """List the rules, or explain the one called NAME."""
    catalogue = load_catalogue()
    rules = [catalogue.named(name)] if name else list(catalogue.rules.values())
    take_output(flags).write(lambda form, style: render_rules(rules, form, style, in_full=bool(name)))
    complain(*catalogue.failures)
    return 2 if catalogue.failures else 0
