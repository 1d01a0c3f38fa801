"""Markdown for a job summary or a pull request."""

from qlint.core.wording import counted
from qlint.formats.escaping import markdown_block, markdown_text
from qlint.formats.frames import frame, position
from qlint.formats.summary import coverage, tally
from qlint.formats.terminal import Style
from qlint.report.report import Report

# GitHub drops a whole summary of over 1 MiB, and one step may hold a diff as well.
_MOST_BYTES = 400_000


def render(report: Report, style: Style) -> str:
    lines = ["## qlint", "", f"**{markdown_text(tally(report))}**", "", *finding_sections(report)]
    lines += [f"- {markdown_text(line)}" for line in (*report.failures, *coverage(report))]
    return "\n".join(lines) + "\n"


def finding_sections(report: Report) -> list[str]:
    lines: list[str] = []
    size = 0
    for shown, finding in enumerate(report.findings):
        where = markdown_text(position(finding.place.span))
        section = [f"**{finding.severity}** {markdown_text(finding.rule)}, {where}", ""]
        if finding.severity == "note":
            section += [markdown_text(finding.message), ""]
        else:
            framed = frame(finding, Style(width=100), name_clusters=len(report.clusters) > 1)
            section += [*markdown_block(framed), ""]
        size += sum(len(line.encode()) + 1 for line in section)
        if size > _MOST_BYTES:
            return [*lines, f"{counted(len(report.findings) - shown, 'more finding')} did not fit here.", ""]
        lines += section
    return lines
