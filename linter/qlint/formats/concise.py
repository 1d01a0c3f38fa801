"""One line a finding, as editors and `grep` like it."""

from msgspec.structs import replace

from qlint.formats.escaping import printable
from qlint.formats.frames import position
from qlint.formats.summary import coverage, tally
from qlint.formats.terminal import Style
from qlint.report.findings import Finding
from qlint.report.report import Report


def render(report: Report, style: Style) -> str:
    if style.detail == "quiet" and not report.exit_status:
        return ""
    unwrapped = replace(style, width=None)
    lines = [line for finding in report.findings for line in one_line(finding, unwrapped)]
    lines += map(printable, [tally(report), *coverage(report, verbose=style.detail == "verbose")])
    return "\n".join(lines) + "\n"


def one_line(finding: Finding, style: Style) -> list[str]:
    """More than one only where a terminal is too narrow."""
    where = printable(position(finding.place.span)).replace("::", ": :")
    heading = f"{finding.severity}[{printable(finding.rule)}]"
    lead = f"{where}: {style.paint(heading, finding.severity)}"
    message = printable(finding.message)
    if style.width is None or len(where) + len(heading) + len(message) + 3 <= style.width:
        return [f"{lead} {message}"]
    return [lead, *style.paragraph("    ", finding.message)]
