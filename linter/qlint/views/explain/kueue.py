"""Kueue's side of an explanation."""

from collections.abc import Iterator

from qlint.analysis import Analysis
from qlint.core import kinds
from qlint.core.manifests import UNSET_NAMESPACE, Manifest
from qlint.core.wording import counted, listed
from qlint.formats.tables import Row, Table
from qlint.kube.quantities import amount_of
from qlint.kueue.queues import ClusterQueue
from qlint.kueue.workload import Workload
from qlint.reasons.kueue import flavor_reason
from qlint.views.amounts import count_text
from qlint.views.explain.section import Section, statements


def sections(manifest: Manifest, analysis: Analysis) -> Iterator[Section]:
    solution, ref = analysis.kueue, manifest.ref
    if ref.kind == kinds.CLUSTER_QUEUE and (queue := solution.model.cluster_queues.get(ref.name)):
        yield statements("Who can use it", _audience(queue, analysis))
    elif ref.kind == kinds.LOCAL_QUEUE:
        home = "its own namespace" if ref.namespace == UNSET_NAMESPACE else f"namespace {ref.namespace}"
        unlabelled = ", and those with no such label" if ref.name == "default" else ""
        yield statements(
            "Who can use it", f"Jobs in {home} with kueue.x-k8s.io/queue-name: {ref.name}{unlabelled}."
        )
    for workload, judgement in solution.judgements.items():
        if manifest in workload.owners and judgement.queue:
            yield from _pod_sets(workload, judgement.queue, analysis)


def _audience(queue: ClusterQueue, analysis: Analysis) -> str:
    selector = queue.namespace_selector
    if selector is None:
        return "Nobody: it has no namespaceSelector, and that selects no namespace."
    namespaces = f"namespaces with {listed(selector)}" if selector else "any namespace"
    if analysis.graph.sources(queue.manifest.ref, "queue"):
        return f"Jobs in {namespaces}, through a LocalQueue."
    return f"Jobs in {namespaces}, through a LocalQueue. The inputs have none that names it."


def _pod_sets(workload: Workload, queue: ClusterQueue, analysis: Analysis) -> Iterator[Section]:
    admission = analysis.kueue.admissions.get(workload)
    for row in analysis.kueue.table(workload, queue):
        pod_set = workload.pod_sets[row.pod_set]
        each = listed(amount_of(amount, name) for name, amount in pod_set.requests.items() if amount != 0)
        title = f"Pod set {pod_set.name}: {count_text(pod_set.count)} x {each or 'no requests'}"
        if admission and admission.counts[row.pod_set] != pod_set.count:
            title += f", cut to {counted(count_text(admission.counts[row.pod_set]), 'pod')}"
        rows: list[Row] = [
            ("chosen" if trial.chosen and admission else "", trial.entry.name, flavor_reason(trial, queue))
            for trial in row.trials
        ]
        rows += [("", "no flavor", f"covers {resource}") for resource in row.uncovered]
        yield Section(
            title, Table((), rows or [("It asks for nothing that the queue covers, so it gets no flavor.",)])
        )
