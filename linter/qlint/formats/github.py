"""Annotations, as GitHub Actions workflow commands."""

from collections import Counter

from qlint.core.wording import counted
from qlint.formats.escaping import printable
from qlint.formats.forges import repository_path
from qlint.formats.frames import details, position
from qlint.formats.terminal import Style
from qlint.report.findings import Finding
from qlint.report.report import Report

_MOST_OF_A_LEVEL = 10
_LONGEST_MESSAGE = 4000
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(report: Report, style: Style) -> str:
    lines = []
    seen: Counter[str] = Counter()
    for finding in report.findings:
        seen[finding.severity] += 1
        if seen[finding.severity] <= _MOST_OF_A_LEVEL:
            lines.append(_annotation(finding))
    if left_out := len(report.findings) - len(lines):
        lines.append(f"qlint left out {counted(left_out, 'annotation')}: GitHub shows ten of each level.")
    return "".join(f"{line}\n" for line in lines)


def _annotation(finding: Finding) -> str:
    span = finding.place.span
    properties = {
        "file": repository_path(span.file),
        "line": span.line,
        "endLine": span.line,
        "col": span.column,
    }
    if span.end_line == span.line:
        properties["endColumn"] = span.end_column
    properties["title"] = f"qlint {finding.rule}"
    head = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}" for name, value in properties.items()
    )
    related = [f"{position(place.span)}: {place.label}" for place in finding.related]
    lines = filter(None, [finding.message, finding.place.label, *related, *details(finding)])
    message = "\n".join(map(printable, lines))[:_LONGEST_MESSAGE]
    return f"::{_COMMANDS[finding.severity]} {head}::{message.translate(_IN_MESSAGE)}"
