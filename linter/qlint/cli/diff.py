from typing import Any

import click

from qlint.cli.flags import input_flags, request_of, rule_flags
from qlint.cli.output import complain, output_flags, take_output
from qlint.fixes.check import attach_fixes
from qlint.formats import FORMATS
from qlint.views.comparison import compare
from qlint.views.diff import render_diff


@click.command("diff")
@click.argument("paths", nargs=-1)
@click.option(
    "--base", default="HEAD", show_default=True, metavar="REV", help="The git revision to compare with."
)
@output_flags(FORMATS)
@rule_flags
@input_flags
def command(paths: tuple[str, ...], base: str, **flags: Any) -> int:
    """Show what a change does to queues and jobs.

    That is new findings, changed verdicts and flavors, quota that moves, and updates that the
    cluster will refuse. Only new findings set the exit status. The work tree is left alone.
    """
    output = take_output(flags)
    with request_of(paths, flags) as request:
        comparison = compare(request, base)
        report = attach_fixes(comparison.run)
    output.write(lambda form, style: render_diff(comparison, report, form, style))
    complain(*report.failures)
    return report.exit_status
