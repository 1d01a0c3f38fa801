"""Submit queues and workloads in strict input order, and let the scheduler settle after each."""

from collections.abc import Iterator

from msgspec.structs import replace

from qlint.core.fields import text_at
from qlint.core.manifests import Ref
from qlint.core.outcomes import Outcome
from qlint.core.timeline import Timeline, Usage
from qlint.graph import Graph
from qlint.volcano.ceilings import ceilings_of, ready_queues
from qlint.volcano.entry import Entry
from qlint.volcano.gang import Gang
from qlint.volcano.model import Model
from qlint.volcano.placement import Lot
from qlint.volcano.scheduler import Scheduler
from qlint.volcano.simulation.cycle import Cycles
from qlint.volcano.simulation.ledger import Holding, Ledger
from qlint.volcano.solver import Solution
from qlint.volcano.state import ClusterState
from qlint.volcano.workloads.collect import phase_of


def simulate(model: Model, graph: Graph) -> Solution:
    state = ClusterState(model, graph)
    run = _Run(state)
    new = state.apply_existing()
    state.apply((gang for gang in model.gangs if gang.manifest.context), run.submit)
    state.apply((*new, *(gang for gang in model.gangs if not gang.manifest.context)), run.submit)
    state.finish()
    run.catch_up()
    judged = {gang: run.outcome(gang) for gang in model.gangs if not gang.manifest.context}
    outcomes = [*state.queue_outcomes(), *model.strays, *judged.values()]
    return Solution(
        model, state, outcomes, run.timeline([gang for gang in judged if judged[gang].verdict == "waiting"])
    )


class _Run:
    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self._entry = Entry(state)
        self._scheduler = Scheduler(state)
        self._ledger = Ledger(state)
        self._cycles = Cycles(self._scheduler, self._ledger)
        self._nodes = {node.name: node for node in state.nodes.all}
        self._holdings: dict[Gang, Holding] = {}
        self._stopped: dict[Gang, Outcome] = {}
        self._doubts: dict[Gang, str] = {}
        self._unsure_limits: dict[Ref, str] = {}
        """The queues of whose room a gang may have taken an unknown part."""
        self._changes_seen = 0
        self._queues_seen = 0

    def _seed(self, gang: Gang) -> Ref | None:
        """A PodGroup from a dump holds what its Pods hold, or else its `minResources`."""
        if gang.queue.ref not in self._state.tree.queues:
            return gang.queue.ref
        holding, ledger = self._hold(gang), self._ledger
        ledger.set_enqueued(holding, True)
        for index, members in enumerate(gang.members):
            if node := text_at(members.template.spec, "nodeName"):
                ledger.grant(holding, Lot(index, self._nodes.get(node), members.count))
        if not gang.members and phase_of(gang.manifest) == "Running":
            ledger.grant_unlisted(holding, gang.min_resources or {})
        if holding.held:
            self._cycles.announce(holding, running=True)
        return None

    def submit(self, gang: Gang) -> Ref | None:
        if gang.manifest.context:
            return self._seed(gang)
        self._cycles.step = gang.manifest.order
        self.catch_up()
        ruling, stopped = self._entry.check(gang)
        if stopped:
            self._stopped[gang] = stopped
            return self._entry.awaited(gang)
        self._stopped.pop(gang, None)
        alone, holding = self._scheduler.judge(gang, ruling), self._hold(gang)
        self._track_doubt(holding, alone)
        if alone.verdict != "admitted":
            self._cycles.hopeless.add(holding)
        if self._scheduler.halts(self._ledger.queue_of(holding)):
            self._cycles.halted_by = self._cycles.halted_by or holding
        self._cycles.settle([holding])
        return None

    def catch_up(self) -> None:
        """With the queues that came since the last workload."""
        state, cycles = self._state, self._cycles
        if self._queues_seen != len(state.tree.queues) and not cycles.halted_by:
            self._queues_seen = len(state.tree.queues)
            parents = (
                ref for ref in state.admission.outgrown if self._scheduler.halts(state.tree.queues[ref])
            )
            cycles.halted_by = next((self._ledger.by_queue[ref][0] for ref in parents), None)
        if self._changes_seen != state.changes:
            self._changes_seen = state.changes
            cycles.settle(cycles.unfinished())

    def outcome(self, gang: Gang) -> Outcome:
        holding = self._holdings.get(gang)
        ruling, stopped = self._entry.check(gang)
        if holding is None:
            return stopped or self._stopped[gang]
        if holding.runs:
            outcome = Outcome(gang.manifest, "admitted", gang.remarks)
        elif stopped:
            return replace(stopped, verdict="blocked") if stopped.verdict == "rejected" else stopped
        else:
            outcome = self._scheduler.judge(gang, ruling)
            if outcome.verdict != "admitted" or not gang.members:
                return outcome
            outcome = replace(outcome, verdict="waiting")
        doubt = self._doubts.get(gang)
        return replace(outcome, verdict="unknown", reason=doubt) if doubt else outcome

    def timeline(self, waiting: list[Gang]) -> Timeline:
        cycles = self._cycles
        waits = [cycles.why_waiting(self._holdings[gang]) for gang in waiting]
        return Timeline(events=cycles.events, waits=waits, usage=list(self._usage()), loops=cycles.loops)

    def _usage(self) -> Iterator[Usage]:
        for queue in ready_queues(self._state):
            used = self._ledger.used.get(queue.ref, {})
            for ceiling in ceilings_of(queue, self._state, used):
                yield Usage(ceiling, used.get(ceiling.resource, 0))

    def _hold(self, gang: Gang) -> Holding:
        holding = self._holdings[gang] = Holding(gang)
        self._ledger.by_queue[gang.queue.ref].append(holding)
        self._state.admission.users.setdefault(gang.queue.ref, gang.manifest)
        return holding

    def _track_doubt(self, holding: Holding, alone: Outcome) -> None:
        """A gang of unknown size unsettles those that come after it under the same limit."""
        # Without Pods it reserves its `minResources`, which are known.
        unsure = alone.verdict == "unknown" and bool(holding.gang.members)
        if not unsure and not self._unsure_limits:
            return
        gang, levels = holding.gang, self._state.rooms.levels(self._ledger.queue_of(holding))
        for level in [level for level, limits in levels if limits]:
            if unsure:
                self._unsure_limits[level.ref] = f"{gang.manifest.ref.title} goes first, and {alone.reason}"
            elif level.ref in self._unsure_limits:
                self._doubts[gang] = self._unsure_limits[level.ref]
