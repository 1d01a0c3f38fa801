"""Kueue's verdicts: which queues are ready, and which workloads an idle cluster admits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import astuple, replace

from qlint.core import kinds
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Ceiling, Outcome, PodSetOutcome
from qlint.core.timeline import Timeline
from qlint.core.unknown import Count, Unknown
from qlint.graph import Graph
from qlint.kueue.causes import CohortCycle
from qlint.kueue.fitting import Fitting, Judgement
from qlint.kueue.model import Model
from qlint.kueue.queues import ClusterQueue
from qlint.kueue.readiness import cluster_queue_outcome, local_queue_outcome
from qlint.kueue.routing import Router
from qlint.kueue.scheduler.demand import total_requests
from qlint.kueue.tables import rounded
from qlint.kueue.trials import Limit, Row
from qlint.kueue.workload import Workload

_ACCEPTED_KINDS = (kinds.COHORT, *kinds.KUEUE_SUPPORT_KINDS)


class Admission(Struct, frozen=True):
    workload: Workload
    queue: ClusterQueue
    counts: tuple[Count, ...]
    flavors: tuple[Mapping[str, str], ...]
    """For each pod set, by resource. A flavor that the inputs do not settle is left out."""
    borrowing: bool | None


class Solution:
    def __init__(self, model: Model, graph: Graph) -> None:
        self.model = model
        self.timeline: Timeline | None = None
        self._graph = graph
        self._cycles: dict[Ref, CohortCycle] = {}
        self._standing = self._judge_objects()
        self.assumptions = model.installation.assumptions if self._standing or model.workloads else ()
        inactive = {name for name, queue in model.cluster_queues.items() if self.is_inactive(queue)}
        self.fitting = Fitting(model, graph, inactive)
        self._router = Router(model, self.fitting, self._standing.__getitem__)
        self.judgements = {workload: self.judge(workload) for workload in model.workloads}

    def judge(self, workload: Workload) -> Judgement:
        """Alone on the idle cluster. The workload need not be one of the model's."""
        return self._router.judge(workload)

    @cached_property
    def outcomes(self) -> Sequence[Outcome]:
        outcomes = [*self._standing.values(), *self.model.others]
        for workload, judgement in self.judgements.items():
            verdict, causes, reason, queue, pod_sets, borrowing = astuple(judgement)
            if pod_sets is None and workload.created and workload.pod_sets:
                pod_sets = _as_asked(workload, queue)
            outcomes += [
                Outcome(one, verdict, causes, reason, pod_sets, borrowing) for one in workload.owners
            ]
        return outcomes

    @cached_property
    def admissions(self) -> Mapping[Workload, Admission]:
        """Of the admitted workloads whose ClusterQueue is settled."""
        return {
            workload: Admission(
                workload,
                judgement.queue,
                tuple([one.count for one in judgement.pod_sets]),
                tuple([one.flavors for one in judgement.pod_sets]),
                judgement.borrowing,
            )
            for workload, judgement in self.judgements.items()
            if judgement.queue and judgement.pod_sets
        }

    def is_inactive(self, queue: ClusterQueue) -> bool:
        return self._standing[queue.manifest].verdict == "not-ready"

    def table(self, workload: Workload, queue: ClusterQueue) -> tuple[Row, ...]:
        """Each pod set against each flavor, on the idle cluster. Empty below a ring of cohorts."""
        return () if self._cycle_above(queue.manifest.ref) else self.fitting.table(workload, queue)

    def members(self, cohort: str) -> list[Ref]:
        """The stored ClusterQueues and Cohorts that name it."""
        return [ref for ref in self._graph.children(Ref(kinds.COHORT, cohort)) if self.model.store.get(ref)]

    def cohort_doubt(self, queue: ClusterQueue) -> str | None:
        """Why its cohort tree may have members that the inputs do not show."""
        member = self.fitting.wary.members.get(queue.manifest.ref)
        return member.root.doubt if member else None

    def most(self, queue: ClusterQueue, flavor: str, resource: str) -> Count:
        """What one workload can get of a pair that the queue lists, from the members in the inputs."""
        ref = queue.manifest.ref
        if self._cycle_above(ref):
            return 0
        account = self.fitting.wary.members[ref].accounts[flavor, resource]
        if doubt := account.top.doubt:
            hoped = self.fitting.hopeful.members[ref].accounts[flavor, resource]
            if hoped.potential != account.potential:
                return Unknown(account.doubt or doubt)
        return account.potential

    def limit(self, queue: ClusterQueue, flavor: str, resource: str) -> Limit | None:
        """What sets `most`. `None` below a ring of cohorts."""
        member = self.fitting.wary.members.get(queue.manifest.ref)
        return self.fitting.wary.limits.of(member.accounts[flavor, resource]) if member else None

    def ceilings(self) -> Iterator[Ceiling]:
        for queue in self.model.cluster_queues.values():
            if self._standing[queue.manifest].verdict == "ready":
                yield from self.ceilings_of(queue)

    def ceilings_of(self, queue: ClusterQueue) -> Iterator[Ceiling]:
        ref = queue.manifest.ref
        for flavor, resource, quota in queue.quotas():
            if limit := self.limit(queue, flavor, resource):
                field, holder = str(limit.field), limit.holder
            elif cycle := self._cycle_above(ref):
                field, holder = str(cycle.path[-1]), cycle.subject.ref
            yield Ceiling(
                ref,
                flavor,
                resource,
                own=rounded(quota.nominal, resource),
                most=self.most(queue, flavor, resource),
                limit=field,
                limited_by=holder,
                doubt=None if (field, holder) == ("borrowingLimit", ref) else self.cohort_doubt(queue),
                path=(*quota.path, "nominalQuota"),
            )

    def _judge_objects(self) -> dict[Manifest, Outcome]:
        """Of all that is no workload."""
        model, store = self.model, self.model.store
        standing = {one: Outcome(one, "accepted") for kind in _ACCEPTED_KINDS for one in store.of_kind(kind)}
        above = {name: cluster_queue_outcome(queue, model) for name, queue in model.cluster_queues.items()}
        standing |= {outcome.manifest: outcome for outcome in above.values()}
        for local in model.local_queues.values():
            standing[local.manifest] = local_queue_outcome(local, above.get(local.cluster_queue), store)
        # Kueue reports a queue below a ring as active, and admits nothing to it.
        for holder in (*model.cohorts.values(), *model.cluster_queues.values()):
            if cycle := self._cycle_above(holder.manifest.ref):
                outcome = standing[holder.manifest]
                standing[holder.manifest] = replace(outcome, causes=(*outcome.causes, cycle))
        return standing

    def _cycle_above(self, ref: Ref) -> CohortCycle | None:
        ring = self._graph.ring_above(ref) if self.model.cohorts else None
        if ring and ring[0] not in self._cycles:
            cohorts = tuple(self.model.cohorts[member.name] for member in ring)
            first = cohorts[0]
            self._cycles[ring[0]] = CohortCycle(subject=first.manifest, path=first.parent_path, ring=cohorts)
        return self._cycles[ring[0]] if ring else None


def _as_asked(workload: Workload, queue: ClusterQueue | None) -> tuple[PodSetOutcome, ...]:
    return tuple(
        PodSetOutcome(one.name, one.count, total_requests(one, one.count, queue), {})
        for one in workload.pod_sets
    )


def solve(model: Model, graph: Graph) -> Solution:
    return Solution(model, graph)
