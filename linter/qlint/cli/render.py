from typing import Any

import click

from qlint.cli.flags import input_flags, request_of
from qlint.cli.output import complain, output_flags, take_output
from qlint.engine import read_clusters
from qlint.formats.objects import render_objects


@click.command("render")
@click.argument("paths", nargs=-1)
@output_flags(("yaml", "json"))
@input_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Print the objects as qlint sees them.

    That is after kustomize and Helm, with variables filled in, and with the Ray objects that
    CodeFlare scripts would create.
    """
    output = take_output(flags)
    with request_of(paths, flags) as request:
        inputs, clusters = read_clusters(request)
    output.write(lambda form, _: render_objects(clusters, form))
    complain(*(f"skipped {skipped.path}: {skipped.reason}" for skipped in inputs.skipped))
    faulty = dict.fromkeys(notice.span.file for notice in inputs.notices)
    complain(*(f"`qlint check` has something to say about {file}" for file in faulty))
