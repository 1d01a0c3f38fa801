"""The `preempt` action within a queue, and the `reclaim` action between queues."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qlint.core.limits import EVICTING_GANG_PODS
from qlint.kube.nodes import Node
from qlint.kube.priorities import PREEMPT_LOWER
from qlint.volcano.allocation import least_pods
from qlint.volcano.amounts import short_of
from qlint.volcano.placement import Lot
from qlint.volcano.scheduler import Scheduler
from qlint.volcano.simulation.ledger import Holding, Ledger
from qlint.volcano.simulation.victims import Action, Jury, Pod


class Eviction(NamedTuple):
    victim: Holding
    lot: Lot
    plugins: tuple[str, ...]
    tied_with: tuple[Holding, ...]


class Attempt:
    """One action's try to make room for one gang. It leaves the ledger as it found it."""

    def __init__(self, action: Action, holding: Holding, scheduler: Scheduler, ledger: Ledger) -> None:
        self._action = action
        self._holding = holding
        self._scheduler = scheduler
        self._nodes = scheduler.state.nodes
        self._ledger = ledger
        self._jury = Jury(action, scheduler.state, ledger)
        self._journal: list[tuple[Holding, Lot]] = []

    def evictions(self) -> list[Eviction]:
        """None unless they would make the gang whole."""
        holding, gang = self._holding, self._holding.gang
        evictions: list[Eviction] = []
        needed = least_pods(gang, gang.counts)
        for index, members in enumerate(gang.members if sum(needed) <= EVICTING_GANG_PODS else ()):
            while (
                holding.counts[index] < needed[index] and members.priority.preemption_policy == PREEMPT_LOWER
            ):
                if (found := self._seat(Pod(holding, index))) is None:
                    break
                evictions += found
        whole = holding.runs
        self._undo_to(0)
        return evictions if whole else []

    def _seat(self, evictor: Pod) -> list[Eviction] | None:
        if self._action == "reclaim" and not self._jury.may_reclaim(evictor):
            return None
        nodes: list[Node | None] = [*self._nodes.open_to(evictor.like)] if self._nodes.all else [None]
        # A Node with room goes first, so that nobody is evicted for nothing.
        for node in sorted(nodes, key=lambda each: not self._fits(evictor, each)):
            mark = len(self._journal)
            evictions = list(self._clear(evictor, node))
            if self._fits(evictor, node):
                self._change(self._holding, Lot(evictor.members, node, 1))
                return evictions
            self._undo_to(mark)
        return None

    def _clear(self, evictor: Pod, node: Node | None) -> Iterator[Eviction]:
        if self._fits(evictor, node):
            return
        victims, plugins = self._jury.victims(evictor, self._candidates(node))
        for position, victim in enumerate(victims):
            self._change(victim.holding, Lot(victim.members, node, -1))
            done = self._fits(evictor, node)
            spared = victims[position + 1 :] if done else ()
            tied = (
                pod.holding for pod in spared if pod.rank == victim.rank and pod.holding is not victim.holding
            )
            yield Eviction(
                victim.holding, Lot(victim.members, node, 1), tuple(plugins), tuple(dict.fromkeys(tied))
            )
            if done:
                return

    def _fits(self, evictor: Pod, node: Node | None) -> bool:
        """`reclaim` looks at the Node alone: it evicts nothing for the sake of an ancestor's capability."""
        ledger, members = self._ledger, evictor.like
        if node and self._nodes.room_for(members, node, ledger.on_nodes[node]) == 0:
            return False
        if self._action == "reclaim" or not self._scheduler.limits_pods:
            return True
        return not short_of(members.requests, ledger.free(ledger.queue_of(self._holding), ledger.used))

    def _candidates(self, node: Node | None) -> list[Pod]:
        """The lowest priority first, then the newest."""
        pods = [
            Pod(other, index, serial)
            for other in self._rivals()
            for (index, place), count in other.places.items()
            if place is node and other.gang.members[index].preemptable
            for serial in range(min(count, EVICTING_GANG_PODS))
        ]
        return sorted(
            pods, key=lambda pod: (pod.rank, -pod.holding.gang.manifest.order, pod.like.rank, -pod.serial)
        )

    def _rivals(self) -> Iterable[Holding]:
        ledger, own = self._ledger, self._holding.gang.queue.ref
        if self._action == "preempt":
            return (other for other in ledger.by_queue[own] if other is not self._holding)
        return (
            other
            for other in ledger.holdings()
            if other.gang.queue.ref != own and ledger.queue_of(other).reclaimable
        )

    def _change(self, holding: Holding, lot: Lot) -> None:
        self._ledger.grant(holding, lot)
        self._journal.append((holding, lot))

    def _undo_to(self, mark: int) -> None:
        while len(self._journal) > mark:
            holding, lot = self._journal.pop()
            self._ledger.grant(holding, lot._replace(pods=-lot.pods))
