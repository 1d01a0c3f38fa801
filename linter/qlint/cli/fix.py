import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from qlint.cli.flags import input_flags, request_of, rule_flags
from qlint.cli.output import emit
from qlint.core.atomic import write_together
from qlint.core.errors import QlintError
from qlint.core.wording import counted
from qlint.fixes.patch import diff_lines
from qlint.fixes.rounds import Mended, mend
from qlint.formats.escaping import printable

_BETWEEN_WHITE_SPACE = re.compile(r"(?:(?!\r\n)[^\t\n])+")


@click.command("fix")
@click.argument("paths", nargs=-1)
@click.option("--unsafe", is_flag=True, help="Also apply fixes that change quota, access or placement.")
@click.option("--diff", "only_diff", is_flag=True, help="Print the changes, and write nothing.")
@rule_flags
@input_flags
def command(paths: tuple[str, ...], unsafe: bool, only_diff: bool, **flags: Any) -> int:
    """Apply the fixes that change no policy, such as a misspelling.

    Each is checked first: it mends its finding and breaks no other verdict. The exit status is that of
    a check afterwards; with --diff it is also 1 if there is anything to change.
    """
    if not only_diff and ("-" in paths or flags["staged"]):
        raise click.UsageError("standard input and git's index cannot be changed: add --diff")
    with request_of(paths, flags) as request:
        mended = mend(request, unsafe=unsafe)
    if only_diff:
        lines = (line for file, (old, new) in mended.files.items() for line in diff_lines(file, old, new))
        emit("".join(_BETWEEN_WHITE_SPACE.sub(lambda found: printable(found[0]), line) for line in lines))
        click.echo("\n".join(_summary(mended, "Would fix")), err=True)
        return int(bool(mended.files)) or mended.left.exit_status
    _write(mended)
    emit("".join(f"{printable(line)}\n" for line in (*_applied(mended), *_summary(mended, "Fixed"))))
    return mended.left.exit_status


def _write(mended: Mended) -> None:
    for file, (old, _) in mended.files.items():
        if not os.path.isfile(file) or not os.access(file, os.R_OK | os.W_OK):
            raise QlintError(f"{file}: cannot be written, so nothing was changed")
        if Path(file).read_bytes() != old:
            raise QlintError(f"{file}: was edited while qlint ran, so nothing was changed")
    write_together({file: new for file, (_, new) in mended.files.items()})


def _applied(mended: Mended) -> Iterator[str]:
    """One line a fix, although it may mend several findings."""
    for edits, finding in {finding.fixes[0].edits: finding for finding in mended.applied}.items():
        yield f"{edits[0].span.file}:{edits[0].span.line}: {finding.fixes[0].description} [{finding.rule}]"


def _summary(mended: Mended, verb: str) -> Iterator[str]:
    left = [finding for finding in mended.left.findings if finding.severity != "note"]
    what = f"{counted(len(mended.applied), 'finding')} in {counted(len(mended.files), 'file')}"
    done = f"{verb} {what if mended.applied else 'nothing'}"
    rest = f"; {len(left):,} left, which `qlint check` shows" if left else ""
    yield f"{done}{rest}." if mended.applied or left else "Nothing to fix."
    if unsafe := sum(1 for each in left if each.fixes and not any(fix.safe for fix in each.fixes)):
        yield f"For {unsafe:,} of those there is a fix that changes policy: see `qlint fix --unsafe --diff`."
    if mended.cut_short:
        yield "Not every proposal was checked within qlint's limits: run it again, or on fewer files."
