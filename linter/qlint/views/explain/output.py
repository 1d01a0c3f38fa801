"""An explanation as text or JSON."""

from collections.abc import Iterator

from msgspec.structs import replace

from qlint.core.documents import Data
from qlint.core.wording import listed
from qlint.formats.escaping import printable
from qlint.formats.json import document, finding_json, verdict_json
from qlint.formats.summary import assumptions, skipped_lines
from qlint.formats.tables import titled_table
from qlint.formats.terminal import Style, Tone
from qlint.formats.text import finding_lines
from qlint.report.report import Report
from qlint.report.verdicts import verdict_of
from qlint.views.explain.explanation import Answer, Explanation
from qlint.views.explain.question import FILE
from qlint.views.standing import is_fault

_ON_AN_IDLE_CLUSTER = (
    "Admitted means alone on an idle cluster. For a busy one, run `qlint simulate` with a dump of the "
    "cluster as --context; its --help has the command."
)


def render_answer(answer: Answer, report: Report, form: str, style: Style) -> str:
    if form == "json":
        return document(
            explanations=list(map(_json, answer.explanations)),
            findings=list(map(finding_json, report.findings)),
        )
    several = len(report.clusters) > 1
    lines = [line for each in answer.explanations for line in _lines(each, several, style)]
    lines += finding_lines(report, replace(style, detail="verbose"))
    admitted = any(each.outcome.verdict == "admitted" for each in answer.explanations)
    closing = [*[_ON_AN_IDLE_CLUSTER] * admitted, *skipped_lines(report), *assumptions(report)]
    return "\n".join([*lines, *(line for text in closing for line in style.wrap(text))]) + "\n"


def _lines(explanation: Explanation, name_clusters: bool, style: Style) -> Iterator[str]:
    outcome = explanation.outcome
    origin = outcome.manifest.origin
    subject = "Your job" if origin.file == FILE else outcome.manifest.ref.title
    tone: Tone = (
        "error" if is_fault(outcome.verdict) else "warning" if outcome.verdict == "unknown" else "good"
    )
    yield f"{style.paint(printable(subject), 'strong')} is {style.paint(outcome.verdict, tone)}"
    facts = [
        *[f"reason: {outcome.reason}"] * bool(outcome.reason),
        *["it borrows from its cohort"] * bool(outcome.borrowing),
        *["no queue holds it, so it runs outside any quota"] * (outcome.verdict == "unmanaged"),
        *[f"defined at {origin.file}:{origin.line}"] * (origin.file != FILE),
        *[f"in cluster {listed(explanation.clusters)}"] * name_clusters,
    ]
    yield from (line for fact in facts for line in style.paragraph("  ", fact))
    yield ""
    for section in explanation.sections:
        table = replace(section.table, most=None) if style.detail == "verbose" else section.table
        yield from titled_table(section.title, table, "text", style)


def _json(explanation: Explanation) -> Data:
    return {
        **verdict_json(verdict_of(explanation.outcome, explanation.clusters[0])),
        "clusters": explanation.clusters,
        "sections": [
            {"title": section.title, "header": section.table.header, "rows": section.table.rows}
            for section in explanation.sections
        ],
    }
