from typing import Any

import click

from qlint.cli.flags import input_flags, request_of
from qlint.cli.output import output_flags, take_output
from qlint.cli.solving import solved
from qlint.views.forest.build import Forest
from qlint.views.forest.draw import draw
from qlint.views.lookup import look_up


@click.command("graph")
@click.argument("paths", nargs=-1)
@click.option("--root", metavar="NAME", help="Only this queue, cohort or group, and what is below it.")
@output_flags(("text", "mermaid", "dot"))
@input_flags
def command(paths: tuple[str, ...], root: str | None, **flags: Any) -> None:
    """Draw the queue trees and gangs, with their faults.

    In a large repository the parts without faults are folded; --verbose unfolds them.
    """
    output = take_output(flags)
    with request_of(paths, flags) as request:
        forests = [(analysis.cluster.name, Forest(analysis)) for analysis in solved(request)]
    wanted = look_up(root, (ref for _, forest in forests for ref in forest.refs)) if root else None
    drawn = [
        (name, forest.nodes(roots, whole=output.detail == "verbose"))
        for name, forest in forests
        if (roots := sorted(wanted.intersection(forest.refs)) if wanted else forest.roots())
    ]
    output.write(lambda form, style: draw(drawn, form, style))
