"""The output of `qlint diff`."""

from collections.abc import Sequence

from qlint.core.documents import Data
from qlint.core.outcomes import FAULTY, Ceiling, Outcome
from qlint.core.wording import counted, listed
from qlint.formats import render
from qlint.formats.escaping import markdown_text, printable
from qlint.formats.json import document, finding_json
from qlint.formats.markdown import finding_sections
from qlint.formats.summary import severity_counts, skipped_lines
from qlint.formats.tables import Row, markdown_table, text_table
from qlint.formats.terminal import Style
from qlint.formats.text import finding_lines
from qlint.report.report import Report
from qlint.views.amounts import amount_text, ceiling_amounts, ceiling_identity, resource_label
from qlint.views.comparison import CeilingChange, Comparison, VerdictChange, flavors_of

_MOST_ROWS = 40
_VERDICT_HEADER = ("object", "verdict")
_CEILING_HEADER = ("queue", "resource", "own", "most")

Table = tuple[str, Row, list[Row]]


def render_diff(comparison: Comparison, report: Report, form: str, style: Style) -> str:
    """`report` has the new findings. A format that has no place for more gets those alone."""
    if form == "json":
        return _json(comparison, report)
    if form == "markdown":
        lines = ["## qlint diff", "", f"**{markdown_text(_conclusion(comparison, report))}**", ""]
        for title, header, rows in _tables(comparison):
            lines += [f"### {markdown_text(title)}", "", *markdown_table(header, rows)]
        return "\n".join([*lines, *finding_sections(report)]) + "\n"
    if form != "text":
        return render(report, form, style)
    if style.detail == "quiet" and not report.exit_status:
        return ""
    lines = finding_lines(report, style)
    for title, header, rows in _tables(comparison):
        shown = rows if style.detail == "verbose" else rows[:_MOST_ROWS]
        lines += [style.paint(printable(title), "strong"), *text_table(header, shown, style)]
        lines += (
            [f"  and {len(rows) - len(shown):,} more, which --verbose shows", ""] if shown != rows else [""]
        )
    closing = [_conclusion(comparison, report), *skipped_lines(report, verbose=style.detail == "verbose")]
    return "\n".join([*lines, *(line for text in closing for line in style.wrap(text))]) + "\n"


def _conclusion(comparison: Comparison, report: Report) -> str:
    parts = severity_counts(report, "new ")
    parts += [counted(len(comparison.verdicts), "changed verdict")] * bool(comparison.verdicts)
    parts += [counted(len(comparison.ceilings), "changed quota")] * bool(comparison.ceilings)
    return f"Against {comparison.base}: {listed(parts) or 'no new finding, and no verdict or quota changes'}."


def _tables(comparison: Comparison) -> list[Table]:
    clusters = [change.after.cluster.name for change in comparison.run.changes]
    tables: list[Table] = []
    for cluster in dict.fromkeys(clusters):
        where = f" in {cluster}" if len(clusters) > 1 else ""
        verdicts = sorted((row for row in comparison.verdicts if row.cluster == cluster), key=_urgency)
        ceilings = [row for row in comparison.ceilings if row.cluster == cluster]
        tables.append((f"Verdicts{where}", _VERDICT_HEADER, list(map(_verdict_row, verdicts))))
        tables.append((f"Quota{where}", _CEILING_HEADER, _ceiling_rows(ceilings)))
    return [table for table in tables if table[2]]


def _urgency(row: VerdictChange) -> tuple[bool, bool]:
    return not (row.after and row.after.verdict in FAULTY), not (row.before and row.after)


def _verdict_row(row: VerdictChange) -> Row:
    before, after = row.before, row.after
    if before and after and before.verdict == after.verdict == "admitted":
        old, new = flavors_of(before), flavors_of(after)
        moves = (
            f"{name} on {_arrow(listed(old.get(name, ['none'])), listed(new.get(name, ['none'])))}"
            for name in new | old
            if old.get(name) != new.get(name)
        )
        return row.ref.title, f"admitted, with {'; '.join(moves)}"
    return row.ref.title, _arrow(_verdict_text(before, "new"), _verdict_text(after, "deleted"))


def _verdict_text(outcome: Outcome | None, absent: str) -> str:
    if outcome is None:
        return f"({absent})"
    return f"{outcome.verdict} ({outcome.reason})" if outcome.reason else outcome.verdict


def _ceiling_rows(changes: Sequence[CeilingChange]) -> list[Row]:
    def amounts(ceiling: Ceiling | None) -> tuple[str, str]:
        if ceiling is None:
            return "-", "-"
        return amount_text(ceiling.own, ceiling.resource), amount_text(ceiling.most, ceiling.resource)

    rows: list[Row] = []
    # A queue whose own quota moves is the cause; those that merely borrow from it follow.
    for change in sorted(changes, key=lambda each: amounts(each.before)[0] == amounts(each.after)[0]):
        ceiling = change.ceiling
        moves = map(_arrow, amounts(change.before), amounts(change.after))
        name = ceiling.queue.ref.title.partition(" ")[2]
        rows.append((name, resource_label(ceiling.flavor, ceiling.resource), *moves))
    return rows


def _arrow(before: str, after: str) -> str:
    return before if before == after else f"{before} -> {after}"


def _json(comparison: Comparison, report: Report) -> str:
    return document(
        base=comparison.base,
        findings=list(map(finding_json, report.findings)),
        changes=list(map(_verdict_json, comparison.verdicts)),
        capacity=[
            ceiling_identity(row.ceiling, row.cluster)
            | {
                "before": row.before and ceiling_amounts(row.before),
                "after": row.after and ceiling_amounts(row.after),
            }
            for row in comparison.ceilings
        ],
    )


def _verdict_json(row: VerdictChange) -> Data:
    same_verdict = row.before and row.after and row.before.verdict == row.after.verdict

    def side(outcome: Outcome | None) -> Data | None:
        if outcome is None:
            return None
        reason = {"reason": outcome.reason} if outcome.reason else {}
        flavors = {"flavors": flavors_of(outcome)} if same_verdict and outcome.pod_sets else {}
        return {"verdict": outcome.verdict, **reason, **flavors}

    return {
        "object": str(row.ref),
        "cluster": row.cluster,
        "before": side(row.before),
        "after": side(row.after),
    }
