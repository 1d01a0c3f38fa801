"""Submits the workloads one after another, and lets Kueue's scheduler settle after each."""

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from qlint.core import limits
from qlint.core.kinds import CLUSTER_QUEUE, COHORT, KUEUE_WORKLOAD
from qlint.core.outcomes import Refusal
from qlint.core.progress import Progress, no_progress
from qlint.core.timeline import Timeline, Usage, Wait
from qlint.core.unknown import Unknown
from qlint.graph import Graph
from qlint.kueue import live
from qlint.kueue.causes import Misfit
from qlint.kueue.chronicle import Chronicle, wait_of
from qlint.kueue.fitting import Judgement, admission_of
from qlint.kueue.holds import LimitRangeViolated, RequestAboveLimit
from qlint.kueue.model import Model
from qlint.kueue.queues import ClusterQueue
from qlint.kueue.scheduler.arena import Arena
from qlint.kueue.scheduler.contenders import Contender, Occupancy
from qlint.kueue.scheduler.nomination import Nominator
from qlint.kueue.scheduler.quota import Member
from qlint.kueue.solver import Solution
from qlint.kueue.uncertainty import Uncertainty
from qlint.kueue.workload import Workload

_LOOPING = "it is caught in a loop of preemptions, which never comes to rest"
_OUT_OF_BOUNDS = (LimitRangeViolated, RequestAboveLimit)


def simulate(model: Model, graph: Graph, progress: Progress = no_progress) -> Solution:
    solution = Solution(model, graph)
    if model.cluster_queues:
        simulation = _Simulation(solution)
        simulation.run(progress)
        solution.judgements = {
            one: simulation.judge(one, alone) for one, alone in solution.judgements.items()
        }
        solution.timeline = simulation.timeline()
        solution.assumptions += tuple(simulation.assumptions())
        simulation.vacate()
    return solution


def _is_queued(workload: Workload, alone: Judgement) -> bool:
    """One that can never be admitted still stands in the queue, where it can hold up others."""
    if alone.verdict == "admitted":
        return True
    # The refusal of a queue or Cohort stands for a misfit, where that one would have lent the quota.
    failing = all(
        isinstance(cause, (Misfit, *_OUT_OF_BOUNDS))
        or (isinstance(cause, Refusal) and cause.subject.ref.kind in (CLUSTER_QUEUE, COHORT))
        for cause in alone.causes
    )
    return alone.verdict == "blocked" and workload.created and failing


class _Simulation:
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._snapshot = solution.fitting.wary
        self._occupancy = Occupancy(self._snapshot.placer.fleets)
        self._nominator = Nominator(self._snapshot, self._occupancy)
        self._chronicle = Chronicle(self._occupancy)
        self._uncertainty = Uncertainty(solution.model, self._snapshot.members)
        self._arenas: dict[Member, Arena] = {}
        self._contenders: dict[Workload, Contender] = {}
        trees = sum(member.parent is None for member in self._snapshot.members.values())
        self._free_retries = limits.RETRIES_FREE // max(trees, 1)
        self._ages = count()

    def run(self, progress: Progress) -> None:
        workloads = self._solution.model.workloads
        dumped = [
            one for one in workloads if one.owners[0].context and one.owners[0].ref.kind == KUEUE_WORKLOAD
        ]
        standing_for = self._resume([one for one in dumped if not live.is_finished(one.owners[0])])
        submitted = [one for one in workloads if not one.owners[0].context]
        for done, workload in enumerate(submitted):
            progress("simulating", done, len(submitted))
            ref = workload.owners[0].ref
            if known := standing_for.get((ref.kind.name, ref.namespace, ref.name)):
                self._contenders[workload] = known
            else:
                self._chronicle.step = workload.owners[0].order
                self._submit(workload, next(self._ages))
        for arena in self._arenas.values():
            arena.finish()

    def _resume(self, dumped: list[Workload]) -> dict[tuple[str, str, str], Contender]:
        """Start from a live state. Returns the Workloads by the jobs that they stand for."""
        ages = {
            one: next(self._ages) for one in sorted(dumped, key=lambda one: live.created_at(one.owners[0]))
        }
        for workload in sorted(dumped, key=lambda one: live.reserved_at(one.owners[0])):
            queue = self._solution.model.cluster_queues.get(live.admitted_to(workload.owners[0]))
            if queue and queue.manifest.ref in self._snapshot.members:
                contender = self._contenders[workload] = self._contender(
                    workload, queue, ages[workload], True
                )
                with_topology = self._snapshot.intake(queue).eligibility.with_topology
                holding = live.holding_of(workload, contender.member, with_topology)
                self._chronicle.running(contender, holding.charges)
                self._occupancy.admit(contender, holding)
        for workload, age in ages.items():
            if not live.admitted_to(workload.owners[0]):
                self._chronicle.step = workload.owners[0].order
                self._submit(workload, age)
        return {
            name: self._contenders[workload]
            for workload in dumped
            if workload in self._contenders
            for name in live.owner_names(workload.owners[0])
        }

    def _submit(self, workload: Workload, age: int) -> None:
        judgement = self._solution.judgements[workload]
        self._uncertainty.note(workload, judgement, age)
        queue = judgement.queue
        if queue is None or not _is_queued(workload, judgement):
            return
        tried = not any(isinstance(cause, _OUT_OF_BOUNDS) for cause in judgement.causes)
        copies = 1 if isinstance(workload.copies, Unknown) else min(workload.copies, limits.SIMULATED_COPIES)
        for copy in range(copies):
            contender = self._contender(workload, queue, next(self._ages) if copy else age, tried)
            self._contenders.setdefault(workload, contender)
            root = contender.member.root
            if root not in self._arenas:
                self._arenas[root] = Arena(self._nominator, self._chronicle, self._free_retries)
            self._arenas[root].submit(contender)
            if contender.holding is None or self._chronicle.last_eviction == self._chronicle.step:
                self._uncertainty.note_contention(root, contender.age)

    def _contender(self, workload: Workload, queue: ClusterQueue, age: int, tried: bool) -> Contender:
        demand = self._snapshot.demand(workload, queue) if tried else None
        priority = 0 if isinstance(workload.priority, Unknown) else workload.priority
        member = self._snapshot.members[queue.manifest.ref]
        if demand and demand.doubt:
            self._uncertainty.note_doubt(member.root, demand.doubt)
        return Contender(
            manifest=workload.owners[0],
            queue=queue,
            member=member,
            demand=demand,
            smallest=demand and self._snapshot.smallest(demand),
            priority=priority,
            age=age,
        )

    def judge(self, workload: Workload, alone: Judgement) -> Judgement:
        contender = self._contenders.get(workload)
        if contender is None or (contender.holding is None and alone.verdict != "admitted"):
            return alone
        doubt = _LOOPING if contender in self._chronicle.in_loops else self._uncertainty.about(contender)
        if doubt:
            return Judgement("unknown", reason=doubt, queue=contender.queue)
        if contender.holding is None:
            return Judgement("waiting", queue=contender.queue)
        if contender.assignment is None:
            return Judgement("admitted", queue=contender.queue)
        # Where unknowns are in play, nothing contended, and `alone` has only what is sure.
        return (
            alone
            if contender.assignment.demand.doubt
            else replace(admission_of(contender.assignment), borrowing=None)
        )

    def assumptions(self) -> Iterator[str]:
        """Where the simulation departs from the cluster."""
        if any(arena.batched for arena in self._arenas.values()):
            yield "waiting workloads retried in batches, as under a burst of submissions"
        if any(queue.orders_by_usage for queue in self._solution.model.cluster_queues.values()):
            yield "queues ordered without admission fair sharing, which goes by past usage"

    def vacate(self) -> None:
        """The solution goes on to answer for an idle cluster, from the same accounts."""
        self._occupancy.vacate()

    def timeline(self) -> Timeline:
        chronicle = self._chronicle
        return Timeline(
            events=chronicle.events,
            waits=list(self._waits()),
            usage=list(self._usage()),
            loops=chronicle.loops,
        )

    def _waits(self) -> Iterator[Wait]:
        judgements = self._solution.judgements
        for workload, contender in self._contenders.items():
            own = contender.manifest is workload.owners[0]
            if own and judgements[workload].verdict == "waiting":
                yield wait_of(contender, self._arenas[contender.member.root].waiting)

    def _usage(self) -> Iterator[Usage]:
        for ceiling in self._solution.ceilings():
            member = self._snapshot.members.get(ceiling.queue)
            yield Usage(
                ceiling, member.accounts[ceiling.flavor or "", ceiling.resource].usage if member else 0
            )
