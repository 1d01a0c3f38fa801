"""What each queue owns, and the most that one workload can get from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec.structs import replace

from qlint.core.kinds import Kind
from qlint.core.manifests import Ref
from qlint.core.outcomes import Ceiling
from qlint.core.unknown import Unknown
from qlint.core.wording import listed
from qlint.formats.json import document
from qlint.formats.tables import Table, titled_table
from qlint.formats.terminal import Style
from qlint.views.amounts import amount_text, ceiling_amounts, ceiling_identity

if TYPE_CHECKING:
    from qlint.analysis import Analysis

_MEANING = "`most` is what one workload can get on an idle cluster, with all that it may borrow."


def render_capacity(analyses: "Sequence[Analysis]", form: str, style: Style) -> str:
    clusters = [(analysis.cluster.name, analysis.ceilings()) for analysis in analyses]
    if form == "json":
        return document(
            capacity=[
                ceiling_identity(row, name)
                | ceiling_amounts(row)
                | {"limit": row.limit, "limitedBy": str(row.limited_by)}
                for name, rows in clusters
                for row in rows
            ]
        )
    lines = []
    for name, rows in clusters:
        where = f" in {name}" if len(clusters) > 1 else ""
        for (_, table), queues in _alike(rows).items():
            names = (queue.full_name for queue in queues)
            kind = queues[0].kind.name + "s" * (len(queues) > 1)
            title = f"{kind} {listed(names, most=len(queues) if style.detail == 'verbose' else 6)}{where}"
            lines += titled_table(title, table, form, style)
    closing = [_MEANING if lines else "No ready queue has a quota or a limit.", *_left_out(analyses)]
    return "\n".join([*lines, *(line for text in closing for line in style.wrap(text))]) + "\n"


def _alike(ceilings: Sequence[Ceiling]) -> dict[tuple[Kind, Table], list[Ref]]:
    """Queues that were stamped from one template share a table."""
    alike = defaultdict(list)
    for queue, own in groupby(ceilings, key=lambda row: row.queue):
        table = ceiling_table(list(own))
        alike[queue.kind, replace(table, rows=tuple(table.rows))].append(queue)
    return alike


def limit_text(ceiling: Ceiling) -> str:
    if isinstance(ceiling.most, Unknown):
        return ceiling.most.reason
    if ceiling.most is None:
        return ""
    holder = ceiling.limited_by
    if holder == ceiling.queue:
        text = f"its {ceiling.limit}"
    elif ceiling.limit == "nominalQuota":
        text = f"all quota in {holder.title}"
    else:
        text = f"{ceiling.limit} of {holder.title}"
    return f"{text}, or more: {ceiling.doubt}" if ceiling.doubt else text


def ceiling_table(ceilings: Sequence[Ceiling]) -> Table:
    """Of one queue."""
    first = 0 if ceilings[0].flavor is not None else 1
    header = ("flavor", "resource", "own", "most", "set by")[first:]
    rows = [
        (
            row.flavor or "",
            row.resource,
            amount_text(row.own, row.resource),
            amount_text(row.most, row.resource),
            limit_text(row),
        )[first:]
        for row in ceilings
    ]
    return Table(header, rows, numbers=(2 - first, 3 - first))


def _left_out(analyses: "Sequence[Analysis]") -> Iterator[str]:
    for verdict in ("rejected", "not-ready", "unknown"):
        queues = dict.fromkeys(
            manifest.ref.title
            for analysis in analyses
            for manifest, outcome in analysis.outcomes.items()
            if outcome.verdict == verdict
            and manifest.ref.kind.name in ("ClusterQueue", "Queue", "NamespaceQueue")
        )
        if queues:
            yield f"Left out as {verdict}: {listed(queues)}. `qlint explain NAME` says why."
