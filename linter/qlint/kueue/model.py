"""Everything of Kueue's that one cluster stores, and the references between."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from qlint.core import kinds, limits
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.core.outcomes import Outcome
from qlint.graph import Edge, pod_set_node
from qlint.kueue import parsing
from qlint.kueue.installation import Installation
from qlint.kueue.job import Job
from qlint.kueue.queues import AdmissionCheck, ClusterQueue, Cohort, Flavor, LocalQueue, QuotaHolder, Topology
from qlint.kueue.workload import Workload
from qlint.kueue.workloads import build_workloads
from qlint.store.objects import Store

_Parsed = TypeVar("_Parsed")


class Model(Struct, frozen=True, kw_only=True, eq=False):
    store: Store
    installation: Installation
    cluster_queues: Mapping[str, ClusterQueue]
    cohorts: Mapping[str, Cohort]
    flavors: Mapping[str, Flavor]
    topologies: Mapping[str, Topology]
    checks: Mapping[str, AdmissionCheck]
    local_queues: Mapping[Ref, LocalQueue]
    namesakes: Mapping[str, Sequence[LocalQueue]]
    """The LocalQueues of each name, over all namespaces."""
    workloads: Sequence[Workload]
    jobs: Sequence[Job]
    others: Sequence[Outcome]
    """Of the jobs that Kueue leaves alone, or may."""
    refused: Sequence[QuotaHolder]
    """The ClusterQueues and Cohorts that are declared and not stored."""

    def queues_for(self, workload: Workload) -> Sequence[LocalQueue]:
        """Its LocalQueue. Where it or the queue names no namespace, each one that it may be."""
        if own := self.local_queues.get(local_queue_ref(workload)):
            return (own,)
        if workload.namespace == UNSET_NAMESPACE:
            return self.namesakes.get(workload.queue, ())
        homeless = self.local_queues.get(Ref(kinds.LOCAL_QUEUE, workload.queue, UNSET_NAMESPACE))
        return (homeless,) if homeless else ()

    def edges(self) -> Iterator[Edge]:
        # A refused Cohort gets no edges: its parent must not close a ring that the cluster never sees.
        refused_queues = [holder for holder in self.refused if isinstance(holder, ClusterQueue)]
        for queue in (*self.cluster_queues.values(), *refused_queues):
            yield from _quota_edges(queue)
            for use in queue.checks:
                yield Edge(queue.manifest.ref, Ref(kinds.ADMISSION_CHECK, use.name), "check")
        for cohort in self.cohorts.values():
            yield from _quota_edges(cohort)
        refused_locals = _refused(self.store, kinds.LOCAL_QUEUE, parsing.parse_local_queue)
        for local in (*self.local_queues.values(), *refused_locals):
            yield Edge(local.manifest.ref, Ref(kinds.CLUSTER_QUEUE, local.cluster_queue), "queue")
        for flavor in self.flavors.values():
            if flavor.topology:
                yield Edge(flavor.manifest.ref, Ref(kinds.TOPOLOGY, flavor.topology), "topology")
        for workload in self.workloads:
            if workload.queue:
                yield from self._workload_edges(workload)

    def _workload_edges(self, workload: Workload) -> list[Edge]:
        local_queues = self.queues_for(workload)[: limits.NAMESAKES]
        targets = [local.manifest.ref for local in local_queues] or [local_queue_ref(workload)]
        return [Edge(owner.ref, target, "queue") for target in targets for owner in workload.owners]

    def pod_set_edges(self) -> Iterator[Edge]:
        """From each workload to its pod sets, and from those to the flavors that they may get."""
        for workload in self.workloads:
            local_queues = self.queues_for(workload)
            queue = self.cluster_queues.get(local_queues[0].cluster_queue) if len(local_queues) == 1 else None
            if queue is None:
                continue
            for pod_set in workload.pod_sets:
                node = pod_set_node(workload.owners[0].ref, pod_set.name)
                yield Edge(workload.owners[0].ref, node, "pod-set")
                for group in queue.groups:
                    if "pods" in group.resources or not pod_set.requests.keys().isdisjoint(group.resources):
                        yield from (
                            Edge(node, Ref(kinds.RESOURCE_FLAVOR, each.name), "flavor")
                            for each in group.flavors
                        )


def local_queue_ref(workload: Workload) -> Ref:
    return Ref(kinds.LOCAL_QUEUE, workload.queue, workload.namespace)


def _refused(store: Store, kind: kinds.Kind, parse: Callable[[Manifest], _Parsed]) -> list[_Parsed]:
    return [parse(one) for one in store.refusals if one.ref.kind == kind and not store.get(one.ref)]


def _quota_edges(holder: QuotaHolder) -> Iterator[Edge]:
    source = holder.manifest.ref
    if holder.parent:
        yield Edge(source, Ref(kinds.COHORT, holder.parent), "parent")
    for group in holder.groups:
        for flavor in group.flavors:
            yield Edge(source, Ref(kinds.RESOURCE_FLAVOR, flavor.name), "flavor")


def build_model(store: Store, installation: Installation) -> Model:
    def by_name(kind: kinds.Kind, parse: Callable[[Manifest], _Parsed]) -> dict[str, _Parsed]:
        return {manifest.ref.name: parse(manifest) for manifest in store.of_kind(kind)}

    local_queues = {one.ref: parsing.parse_local_queue(one) for one in store.of_kind(kinds.LOCAL_QUEUE)}
    namesakes = defaultdict(list)
    for ref, local in local_queues.items():
        namesakes[ref.name].append(local)
    workloads = build_workloads(store, installation)
    return Model(
        store=store,
        installation=installation,
        cluster_queues=by_name(kinds.CLUSTER_QUEUE, parsing.parse_cluster_queue),
        cohorts=by_name(kinds.COHORT, parsing.parse_cohort),
        flavors=by_name(kinds.RESOURCE_FLAVOR, parsing.parse_flavor),
        topologies=by_name(kinds.TOPOLOGY, parsing.parse_topology),
        checks=by_name(kinds.ADMISSION_CHECK, parsing.parse_admission_check),
        local_queues=local_queues,
        namesakes=dict(namesakes),
        workloads=workloads.managed,
        jobs=workloads.jobs,
        others=workloads.others,
        refused=[
            *_refused(store, kinds.CLUSTER_QUEUE, parsing.parse_cluster_queue),
            *_refused(store, kinds.COHORT, parsing.parse_cohort),
        ],
    )
