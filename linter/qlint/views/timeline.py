"""The output of `qlint simulate`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from qlint.core.documents import Data
from qlint.core.manifests import Manifest
from qlint.core.timeline import Event, Share, Timeline, Usage, Wait
from qlint.core.unknown import Unknown
from qlint.core.wording import listed
from qlint.engine import Run
from qlint.formats import render
from qlint.formats.escaping import printable
from qlint.formats.json import document, report_fields
from qlint.formats.tables import Table, text_table
from qlint.formats.terminal import Style, Tone
from qlint.formats.text import finding_lines, summary_lines
from qlint.kube.quantities import format_quantity
from qlint.views.amounts import amount_text, ceiling_amounts, ceiling_identity, resource_label

_MOST_ITEMS = 60
_MOST_QUEUES = 12
_BAR_WIDTH = 16
_WIDEST_IN_OWN = 4
_TONES: dict[str, Tone] = {"running": "faint", "admitted": "good", "preempted": "warning"}
_LEGEND = "# used of its own  + borrowed  - free of its own  . could borrow  > and more"


def render_simulation(run: Run, form: str, style: Style) -> str:
    timelines = [
        (analysis.cluster.name, solution.timeline)
        for analysis in run.analyses
        for solution in analysis.solutions
        if solution.timeline
    ]
    if form == "json":
        return document(**report_fields(run.report), **_json(timelines))
    if form != "text" or style.detail == "quiet":
        return render(run.report, form, style)
    lines = finding_lines(run.report, style)
    for cluster, parts in groupby(timelines, key=lambda each: each[0]):
        lines += _sections(
            [timeline for _, timeline in parts], f" in {cluster}" * (len(run.analyses) > 1), style
        )
    return "\n".join([*lines, *summary_lines(run.report, style)]) + "\n"


def _sections(timelines: Sequence[Timeline], where: str, style: Style) -> Iterator[str]:
    events = sorted((event for each in timelines for event in each.events), key=lambda event: event.step)
    waits = [wait for each in timelines for wait in each.waits]
    loops = [loop for each in timelines for loop in each.loops]
    usage = groupby((row for each in timelines for row in each.usage), key=lambda row: row.ceiling.queue)
    queues = [(queue.title, list(rows)) for queue, rows in usage]
    most = None if style.detail == "verbose" else _MOST_ITEMS
    sections = (
        ("Timeline", len(events), [_event_lines(event, style) for event in events[:most]]),
        (
            "Never comes to rest",
            len(loops),
            [style.paragraph("  ", _loop_text(loop)) for loop in loops[:most]],
        ),
        (
            "Waiting at the end",
            len(waits),
            [style.paragraph("  - ", _wait_text(wait)) for wait in waits[:most]],
        ),
        (
            "Usage at the end",
            len(queues),
            [_usage_lines(*queue, style) for queue in queues[: most and _MOST_QUEUES]],
        ),
    )
    for title, total, blocks in sections:
        if blocks:
            yield style.paint(printable(title + where), "strong")
            yield from (line for block in blocks for line in block)
            if total > len(blocks):
                yield f"  and {total - len(blocks):,} more, which --verbose shows"
            yield ""
    if queues:
        yield from (style.paint(f"  {_LEGEND}", "faint"), "")


def _event_lines(event: Event, style: Style) -> list[str]:
    text = f"{event.workload.ref.title} in {event.queue.name}"
    if event.preemptor:
        text += f", by {event.preemptor.ref.title}" + (f" under {event.policy}" if event.policy else "")
    else:
        if flavors := dict.fromkeys(share.flavor for share in event.taken if share.flavor):
            text += f", on {listed(flavors)}"
        if event.borrowed:
            text += f", borrowing {listed(map(_share_text, event.borrowed))}"
    if event.tied_with:
        others = listed((each.ref.title for each in event.tied_with), "or", most=3)
        text += f". Only UIDs or timing decide: it may be {others} instead"
    return style.paragraph(f"  {event.action:<11}", text, _TONES[event.action])


def _share_text(share: Share) -> str:
    return f"{format_quantity(share.amount, share.resource)} {share.resource}"


def _loop_text(loop: Sequence[Manifest]) -> str:
    return f"{listed(each.ref.title for each in loop)} preempt each other in a loop."


def _wait_text(wait: Wait) -> str:
    return f"{wait.workload.ref.title} in {wait.queue.name} {_wait_reason(wait)}"


def _wait_reason(wait: Wait) -> str:
    reasons = [f"is behind {wait.behind.ref.title}"] if wait.behind else []
    for each in wait.shortages:
        asked, free = (format_quantity(amount, each.resource) for amount in (each.asked, max(each.free, 0)))
        reasons.append(f"needs {asked} {resource_label(each.flavor, each.resource)}, with {free} free")
    if wait.no_room_on_nodes:
        reasons.append("finds no room on the Nodes")
    return "; ".join(reasons) or "finds its quota held by others"


def _usage_lines(title: str, usage: Sequence[Usage], style: Style) -> list[str]:
    rows = [
        (
            resource_label(row.ceiling.flavor, row.ceiling.resource),
            *(
                amount_text(amount, row.ceiling.resource)
                for amount in (row.used, row.ceiling.own, row.ceiling.most)
            ),
            _bar(row),
        )
        for row in usage
        if row.used or row.ceiling.most not in (0, None)
    ]
    if not any(row.used for row in usage):
        return style.paragraph("  ", f"{title} is idle")
    return text_table(Table((title, "used", "own", "most", ""), rows, numbers=(1, 2, 3)), style)


def _bar(usage: Usage) -> str:
    own, most = usage.ceiling.own, usage.ceiling.most
    if isinstance(own, Unknown) or isinstance(most, Unknown) or (own is None and most is None):
        return ""
    # A whole cohort's quota would squeeze the queue's own into one cell.
    reach = min(most or 0, _WIDEST_IN_OWN * own) if own else most or 0
    whole = max(reach, own or 0, usage.used, 1)
    used, owned = (-(-amount * _BAR_WIDTH // whole) for amount in (usage.used, whole if own is None else own))
    cells = ("#+"[cell >= owned] if cell < used else "-."[cell >= owned] for cell in range(_BAR_WIDTH))
    return f"[{''.join(cells)}{']' if most is not None and most <= whole else '>'}"


def _json(timelines: Sequence[tuple[str, Timeline]]) -> Data:
    return {
        "timeline": [_event_json(event, name) for name, each in timelines for event in each.events],
        "waiting": [
            {
                "object": str(wait.workload.ref),
                "cluster": name,
                "queue": str(wait.queue),
                "why": _wait_reason(wait),
            }
            for name, each in timelines
            for wait in each.waits
        ],
        "usage": [
            ceiling_identity(row.ceiling, name)
            | ceiling_amounts(row.ceiling)
            | {"used": format_quantity(row.used, row.ceiling.resource)}
            for name, each in timelines
            for row in each.usage
        ],
        "loops": [
            {"cluster": name, "objects": [str(member.ref) for member in loop]}
            for name, each in timelines
            for loop in each.loops
        ],
    }


def _event_json(event: Event, cluster: str) -> Data:
    def shares(items: Sequence[Share]) -> list[Data]:
        return [
            {
                "flavor": each.flavor,
                "resource": each.resource,
                "amount": format_quantity(each.amount, each.resource),
            }
            for each in items
        ]

    return {
        "action": event.action,
        "object": str(event.workload.ref),
        "cluster": cluster,
        "queue": str(event.queue),
        "taken": shares(event.taken),
        "borrowed": shares(event.borrowed),
        "preemptor": event.preemptor and str(event.preemptor.ref),
        "policy": event.policy,
        "tiedWith": [str(each.ref) for each in event.tied_with],
    }
