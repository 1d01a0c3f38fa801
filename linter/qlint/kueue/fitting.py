"""Whether a workload fits a ClusterQueue on an idle cluster: yes, no, or unknown."""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.kinds import COHORT
from qlint.core.manifests import Ref
from qlint.core.outcomes import Cause, PodSetOutcome, Verdict
from qlint.core.unknown import Unknown
from qlint.graph import Graph
from qlint.kueue.causes import ExceedsCapacity, Misfit, ResourceNotCovered
from qlint.kueue.diagnosis import Diagnosis
from qlint.kueue.model import Model
from qlint.kueue.queues import ClusterQueue
from qlint.kueue.scheduler.assigner import Assignment
from qlint.kueue.scheduler.demand import Demand, total_requests
from qlint.kueue.scheduler.quota import Member, Pair
from qlint.kueue.scheduler.snapshot import Snapshot
from qlint.kueue.tables import Table
from qlint.kueue.trials import Row
from qlint.kueue.workload import Workload


class Judgement(Struct, frozen=True):
    verdict: Verdict
    causes: tuple[Cause, ...] = ()
    reason: str | None = None
    queue: ClusterQueue | None = None
    pod_sets: tuple[PodSetOutcome, ...] | None = None
    """Set where it is admitted."""
    borrowing: bool | None = None


class Fitting:
    """Where an unknown is in play, the answer stands only if it is the same at its worst and at its best."""

    def __init__(self, model: Model, graph: Graph, inactive: Container[str]) -> None:
        self._model, self._graph, self._inactive = model, graph, inactive
        self._admitted: dict[Demand, Judgement] = {}
        self._diagnoses: dict[Demand, Diagnosis] = {}

    @cached_property
    def wary(self) -> Snapshot:
        """Unknowns at their worst, and no cohort members but those in the inputs."""
        return Snapshot(self._model, self._graph, self._inactive, hopeful=False)

    @cached_property
    def hopeful(self) -> Snapshot:
        return Snapshot(self._model, self._graph, self._inactive, hopeful=True)

    def judge(self, workload: Workload, queue: ClusterQueue) -> Judgement:
        demand = self.wary.demand(workload, queue)
        if known := self._admitted.get(demand):
            return known
        attempts = self.wary.alone(demand)
        if attempts.admitted is None:
            return self._judge_failure(workload, demand)
        judgement = admission_of(attempts.admitted)
        if demand.doubt:
            hoped = self.hopeful.alone(self.hopeful.demand(workload, queue)).admitted
            if hoped is None:
                return Judgement("unknown", reason=demand.doubt, queue=queue)
            judgement = common_ground(judgement, admission_of(hoped), demand.doubt)
        self._admitted[demand] = judgement
        return judgement

    def table(self, workload: Workload, queue: ClusterQueue) -> tuple[Row, ...]:
        snapshot = self.hopeful if self.wary.demand(workload, queue).doubt else self.wary
        demand = snapshot.demand(workload, queue)
        attempt = snapshot.alone(demand).admitted or snapshot.alone(snapshot.smallest(demand)).first
        return Table(snapshot, attempt.demand, attempt.options).rows()

    def _judge_failure(self, workload: Workload, demand: Demand) -> Judgement:
        queue, written = demand.queue, self._diagnose(self.wary, demand)
        if self.wary.alone(demand).cut and written.may_fit:
            return Judgement(
                "unknown", reason="Kueue's retries across flavors go past qlint's limit", queue=queue
            )
        placeholder = demand.doubt or written.demand.doubt
        cause = None if placeholder else written.cause(workload)
        doubt = placeholder or self.wary.placer.doubts.get(written.demand) or demand.member.root.doubt
        if doubt:
            hoped = self.hopeful.demand(workload, queue)
            if self.hopeful.alone(hoped).admitted or (at_best := self._diagnose(self.hopeful, hoped)).may_fit:
                return Judgement("unknown", (replace(cause, doubt=doubt),) if cause else (), doubt, queue)
            sure = at_best.cause(workload)
            # The numbers as written say more than bounds do, so keep them if they tell the same story.
            if cause is None or (type(cause), cause.index) != (type(sure), sure.index):
                cause = sure
        assert cause is not None
        if isinstance(cause, ResourceNotCovered) and (doubt := self._settings_doubt()):
            return Judgement("unknown", (replace(cause, doubt=doubt),), doubt, queue)
        return Judgement("blocked", self._lost_lenders(cause, demand.member) or (cause,), queue=queue)

    def _diagnose(self, snapshot: Snapshot, demand: Demand) -> Diagnosis:
        if demand not in self._diagnoses:
            self._diagnoses[demand] = Diagnosis(snapshot, demand)
        return self._diagnoses[demand]

    def _settings_doubt(self) -> str | None:
        """A Configuration may exclude or transform a resource, and `partial` never blames an absence."""
        model = self._model
        return model.installation.configuration.doubt if model.store.settings.scope == "partial" else None

    def _lost_lenders(self, cause: Misfit, member: Member) -> tuple[Cause, ...]:
        """The refusals of those who would lend what is lacking: mending them comes first."""
        if not isinstance(cause, ExceedsCapacity) or not self._refused_offers:
            return ()
        for trial in cause.trials:
            offers = [
                charge.limit.holder != member.ref or charge.limit.field == "nominalQuota"
                for charge in trial.shortages
            ]
            lenders = [
                self._refused_offers.get((member.root, (trial.entry.name, c.resource)))
                for c in trial.shortages
            ]
            if not trial.obstacles and lenders and all(offers) and all(lenders):
                return tuple(dict.fromkeys(refusal for found in lenders for refusal in found or ()))
        return ()

    @cached_property
    def _refused_offers(self) -> dict[tuple[Member, Pair], list[Cause]]:
        offers: dict[tuple[Member, Pair], list[Cause]] = defaultdict(list)
        for holder in self._model.refused:
            ref = holder.manifest.ref
            cohort = self.wary.members.get(ref if ref.kind == COHORT else Ref(COHORT, holder.parent))
            for flavor, resource, quota in holder.quotas() if cohort else ():
                if cohort and quota.nominal != 0 and quota.lending_limit != 0:
                    offers[cohort.root, (flavor, resource)] += self._model.store.refusals_of(ref)
        return offers


def admission_of(assignment: Assignment) -> Judgement:
    demand = assignment.demand
    flavors: list[dict[str, str]] = [{} for _ in demand.pod_sets]
    for need, option in zip(demand.needs, assignment.options, strict=True):
        for index in need.pod_sets:
            flavors[index] |= {name: option.flavor for name in need.amounts if name in demand.totals[index]}
    pod_sets = []
    for pod_set, count, total, assigned in zip(
        demand.pod_sets, demand.counts, demand.totals, flavors, strict=True
    ):
        asked = total_requests(pod_set, count, demand.queue) if demand.doubt else total
        pod_sets.append(
            PodSetOutcome(pod_set.name, count, {name: asked[name] for name in assigned}, assigned)
        )
    borrowing = any(amount > account.subtree for account, amount in assignment.charges.items())
    return Judgement("admitted", queue=demand.queue, pod_sets=tuple(pod_sets), borrowing=borrowing)


def common_ground(first: Judgement, second: Judgement, doubt: str) -> Judgement:
    """Of two ways in which a workload may be admitted, what holds in both."""
    unknown = Unknown(doubt)
    pod_sets = tuple(
        PodSetOutcome(
            one.name,
            one.count if one.count == other.count else unknown,
            {name: n if other.requests.get(name, n) == n else unknown for name, n in one.requests.items()},
            {name: flavor for name, flavor in one.flavors.items() if other.flavors.get(name) == flavor},
        )
        for one, other in zip(first.pod_sets or (), second.pod_sets or (), strict=True)
    )
    return Judgement(
        "admitted",
        tuple(dict.fromkeys(first.causes + second.causes)),
        queue=first.queue if first.queue is second.queue else None,
        pod_sets=pod_sets,
        borrowing=first.borrowing if first.borrowing == second.borrowing else None,
    )
