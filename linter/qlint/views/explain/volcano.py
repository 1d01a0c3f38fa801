"""Volcano's side of an explanation."""

from collections.abc import Iterator

from qlint.analysis import Analysis
from qlint.core.manifests import Manifest
from qlint.core.wording import counted, listed
from qlint.formats.tables import Row, Table
from qlint.views.amounts import amount_text
from qlint.views.capacity import limit_text
from qlint.views.explain.section import Section, statements
from qlint.volcano.allocation import least_pods
from qlint.volcano.ceilings import ceilings_of
from qlint.volcano.gang import Gang
from qlint.volcano.queues import Queue
from qlint.volcano.state import ClusterState


def sections(manifest: Manifest, analysis: Analysis) -> Iterator[Section]:
    state = analysis.volcano.state
    if queue := state.tree.queues.get(manifest.ref):
        yield statements("Who can use it", *_audience(queue, state))
    groups = {manifest.ref, *analysis.graph.targets(manifest.ref, "group")}
    for gang in analysis.volcano.model.gangs:
        if gang.manifest.ref in groups:
            yield _gang(gang, state)


def _audience(queue: Queue, state: ClusterState) -> Iterator[str]:
    ref = queue.ref
    if state.tree.children(ref):
        yield "No Job: it has children, and only a leaf takes jobs."
    elif queue.is_local:
        yield f"Jobs in its own namespace, with queue: namespace/{ref.name}."
    else:
        yield f"Jobs in any namespace, with queue: {ref.name}."
    if not queue.is_local:
        namespaces = "any namespace" if "*" in queue.allowed else listed(sorted(queue.allowed), most=20)
        yield f"NamespaceQueues may attach from {namespaces or 'no namespace'}."


def _gang(gang: Gang, state: ClusterState) -> Section:
    present = sum(gang.counts)
    title = f"Gang: has {counted(present, 'Pod')}, needs {gang.needed:,} at once"
    queue = state.tree.queues.get(gang.queue.ref)
    pods = gang.asks(least_pods(gang, gang.counts))
    reserved = gang.min_resources or {}
    needs = {name: max(pods.get(name, 0), reserved.get(name, 0)) for name in {**pods, **reserved}}
    if queue is None or state.readiness.of(queue).ruling.failed:
        return statements(title, "It has no ready queue to be measured against.")
    rows: list[Row] = [
        (
            row.resource,
            amount_text(needs[row.resource], row.resource),
            amount_text(row.most, row.resource),
            limit_text(row),
        )
        for row in ceilings_of(queue, state, needs)
        if row.resource in needs
    ]
    table = Table(("resource", "needs", "most", "set by"), rows, numbers=(1, 2))
    return Section(title, table) if rows else statements(title, "It asks for no resources.")
