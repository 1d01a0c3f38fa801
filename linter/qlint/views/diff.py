"""The output of `qlint diff`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from qlint.core.documents import Data
from qlint.core.outcomes import FAULTY, Ceiling, Outcome
from qlint.core.wording import counted, listed
from qlint.formats import render
from qlint.formats.escaping import markdown_text
from qlint.formats.json import document, finding_json
from qlint.formats.markdown import finding_sections
from qlint.formats.summary import severity_counts, skipped_lines
from qlint.formats.tables import Row, Table, titled_table
from qlint.formats.terminal import Style
from qlint.formats.text import finding_lines
from qlint.report.report import Report
from qlint.views.amounts import amount_text, ceiling_amounts, ceiling_identity, resource_label
from qlint.views.comparison import CeilingChange, Comparison, VerdictChange, flavors_of
from qlint.views.standing import verdict_text

_MOST_ROWS = 40
_MOST_ALIKE = 5


def render_diff(comparison: Comparison, report: Report, form: str, style: Style) -> str:
    """`report` has the new findings. A format that has no place for more gets those alone."""
    if form == "json":
        return _json(comparison, report)
    if form == "markdown":
        lines = ["## qlint diff", "", f"**{markdown_text(_conclusion(comparison, report))}**", ""]
        return "\n".join([*lines, *_table_lines(comparison, form, style), *finding_sections(report)]) + "\n"
    if form != "text":
        return render(report, form, style)
    if style.detail == "quiet" and not report.exit_status:
        return ""
    lines = [*finding_lines(report, style), *_table_lines(comparison, form, style)]
    closing = [_conclusion(comparison, report), *skipped_lines(report, verbose=style.detail == "verbose")]
    return "\n".join([*lines, *(line for text in closing for line in style.wrap(text))]) + "\n"


def _conclusion(comparison: Comparison, report: Report) -> str:
    parts = severity_counts(report, "new ")
    parts += [counted(len(comparison.verdicts), "changed verdict")] * bool(comparison.verdicts)
    parts += [counted(len(comparison.ceilings), "changed quota")] * bool(comparison.ceilings)
    return f"Against {comparison.base}: {listed(parts) or 'no new finding, and no verdict or quota changes'}."


def _table_lines(comparison: Comparison, form: str, style: Style) -> Iterator[str]:
    clusters = dict.fromkeys(change.after.cluster.name for change in comparison.run.changes)
    most = None if style.detail == "verbose" else _MOST_ROWS
    for cluster in clusters:
        where = f" in {cluster}" if len(clusters) > 1 else ""
        if verdicts := sorted((row for row in comparison.verdicts if row.cluster == cluster), key=_urgency):
            table = Table(("object", "verdict"), list(map(_verdict_row, verdicts)), most=most)
            yield from titled_table(f"Verdicts{where}", table, form, style)
        if ceilings := [row for row in comparison.ceilings if row.cluster == cluster]:
            table = Table(
                ("queue", "resource", "own", "most"), _ceiling_rows(ceilings, fold=bool(most)), most=most
            )
            yield from titled_table(f"Quota{where}", table, form, style)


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
    return row.ref.title, _arrow(
        verdict_text(before) if before else "(new)", verdict_text(after) if after else "(deleted)"
    )


def _ceiling_rows(changes: Sequence[CeilingChange], *, fold: bool) -> list[Row]:
    def amounts(ceiling: Ceiling | None) -> tuple[str, str]:
        if ceiling is None:
            return "-", "-"
        return amount_text(ceiling.own, ceiling.resource), amount_text(ceiling.most, ceiling.resource)

    alike: dict[Row, list[str]] = defaultdict(list)
    # A queue whose own quota moves is the cause; those that merely borrow from it follow.
    for change in sorted(changes, key=lambda each: amounts(each.before)[0] == amounts(each.after)[0]):
        ceiling = change.ceiling
        moves = map(_arrow, amounts(change.before), amounts(change.after))
        name = ceiling.queue.full_name
        alike[resource_label(ceiling.flavor, ceiling.resource), *moves].append(name)
    rows: list[Row] = []
    for cells, names in alike.items():
        is_crowd = fold and len(names) > _MOST_ALIKE
        rows += [(name, *cells) for name in ([listed(names, most=2)] if is_crowd else names)]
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
