"""The default format: code frames, then a summary."""

from collections.abc import Sequence

from qlint.formats.concise import one_line
from qlint.formats.frames import frame
from qlint.formats.summary import coverage, tally
from qlint.formats.terminal import Style, Tone
from qlint.report.findings import Finding
from qlint.report.report import Report


def render(report: Report, style: Style) -> str:
    if style.detail == "quiet" and not report.exit_status:
        return ""
    return "\n".join([*finding_lines(report, style), *summary_lines(report, style)]) + "\n"


def finding_lines(report: Report, style: Style) -> list[str]:
    """Errors and warnings in frames. Notes get a line each, so that they do not bury the others."""
    lines: list[str] = []
    brief: list[Finding] = []
    for finding in report.findings:
        if finding.severity == "note" and style.detail != "verbose":
            brief.append(finding)
        else:
            lines += [*frame(finding, style, name_clusters=len(report.clusters) > 1), ""]
    if brief and (style.detail != "quiet" or report.fail_on == "note"):
        lines += [*(line for finding in brief for line in one_line(finding, style)), ""]
    return lines


def summary_lines(report: Report, style: Style) -> list[str]:
    tone: Tone = report.findings[0].severity if report.findings else "good" if report.verdicts else "warning"
    sentences: Sequence[str] = coverage(report, verbose=style.detail == "verbose")
    lines = [style.paint(line, tone) for line in style.wrap(tally(report))]
    for sentence in sentences:
        first, *rest = style.wrap(sentence, then=2)
        lines += [first, *(f"  {line}" for line in rest)]
    return lines
