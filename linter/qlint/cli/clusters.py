from typing import Any

import click

from qlint.cli.flags import input_flags, request_of
from qlint.cli.output import output_flags, take_output
from qlint.cli.solving import clusters_of
from qlint.formats.objects import render_cluster_files


@click.command("clusters")
@click.argument("paths", nargs=-1)
@output_flags(("text", "json"))
@input_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Show which files qlint takes for one cluster."""
    output = take_output(flags)
    with request_of(paths, flags) as request:
        clusters = clusters_of(request)
    output.write(lambda form, style: render_cluster_files(clusters, form, style))
