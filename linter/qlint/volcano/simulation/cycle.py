"""The scheduler's cycles, run until nothing moves."""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence

from qlint.core.manifests import Manifest
from qlint.core.timeline import Event, Share, Shortage, Wait
from qlint.core.wording import listed
from qlint.volcano.allocation import allocate, least_pods
from qlint.volcano.amounts import Amounts, counted, short_of, total_of
from qlint.volcano.gang import rank_of
from qlint.volcano.placement import counts_of
from qlint.volcano.scheduler import Scheduler
from qlint.volcano.simulation.eviction import Attempt, Eviction
from qlint.volcano.simulation.ledger import Holding, Ledger
from qlint.volcano.simulation.victims import Action


class Cycles:
    def __init__(self, scheduler: Scheduler, ledger: Ledger) -> None:
        self.events: list[Event] = []
        self.loops: list[tuple[Manifest, ...]] = []
        self.step = 0
        self.halted_by: Holding | None = None
        self.hopeless: set[Holding] = set()
        """Those that cannot run even alone. They may still be enqueued, and then keep others out."""
        self._scheduler = scheduler
        self._state = scheduler.state
        self._ledger = ledger
        self._looping: set[Holding] = set()
        # Without Nodes there is always a free one, so `reclaim` evicts nothing.
        evicting: dict[str, Action] = {"preempt": "preempt"}
        if self._state.nodes.all:
            evicting["reclaim"] = "reclaim"
        actions = self._state.model.installation.config.actions
        self._evicting = [evicting[name] for name in actions if name in evicting]

    def settle(self, holdings: Iterable[Holding]) -> None:
        """Nothing finishes, so the others can move only after an eviction."""
        due = deque(self._in_order(holdings))
        history: dict[Hashable, Holding] = {}
        while due and not self.halted_by:
            holding = due.popleft()
            self._advance(holding)
            if not holding.runs and self._evict_for(holding, history):
                self._advance(holding)
                due = deque(self._in_order(self._rivals_of(holding)))

    def unfinished(self) -> list[Holding]:
        return list(filter(self._is_unfinished, self._ledger.holdings()))

    def announce(self, holding: Holding, *, running: bool = False) -> None:
        queue, held = self._ledger.queue_of(holding), holding.held
        used = self._ledger.used[queue.ref]
        above = {name: used.get(name, 0) - amount for name, amount in counted(queue.deserved).items()}
        borrowed = {
            name: min(amount, held[name]) for name, amount in above.items() if amount > 0 and name in held
        }
        self.events.append(
            Event(
                step=self.step,
                action="running" if running else "admitted",
                workload=holding.gang.manifest,
                queue=queue.ref,
                taken=_shares(held),
                borrowed=_shares(borrowed),
            )
        )

    def why_waiting(self, holding: Holding) -> Wait:
        gang, ledger, queue = holding.gang, self._ledger, self._ledger.queue_of(holding)
        if self.halted_by:
            return Wait(workload=gang.manifest, queue=queue.ref, behind=self.halted_by.gang.manifest)
        least = least_pods(gang, gang.counts)
        lacking = [max(needed - placed, 0) for needed, placed in zip(least, holding.counts, strict=True)]
        asked, free = gang.asks(lacking), ledger.free(queue, ledger.used)
        if not holding.enqueued and not short_of(asked, free):
            asked, free = dict(gang.min_resources or {}), ledger.free(queue, ledger.reserved)
        shortages = tuple(Shortage(None, name, asked[name], free[name]) for name in short_of(asked, free))
        on_nodes = not shortages and bool(self._state.nodes.all)
        return Wait(workload=gang.manifest, queue=queue.ref, shortages=shortages, no_room_on_nodes=on_nodes)

    def _in_order(self, holdings: Iterable[Holding]) -> list[Holding]:
        def urgency(holding: Holding) -> tuple[bool, int, int, int]:
            priority = self._ledger.queue_of(holding).priority
            by_queue = priority if isinstance(priority, int) else 0
            return holding.runs, -by_queue, -rank_of(holding.gang.priority), holding.gang.manifest.order

        return sorted(holdings, key=urgency)

    def _rivals_of(self, holding: Holding) -> list[Holding]:
        """The unfinished gangs that share a limit with this one."""
        if self._state.nodes.all:
            return self.unfinished()
        tree, queue = self._state.tree, self._ledger.queue_of(holding)
        top = [level for level, limits in self._state.rooms.levels(queue) if limits][-1:] or [queue]
        sharing = (each for level in (top, *tree.downwards(top[0])) for each in level)
        holdings = (other for each in sharing for other in self._ledger.by_queue.get(each.ref, ()))
        return list(filter(self._is_unfinished, holdings))

    def _is_unfinished(self, holding: Holding) -> bool:
        return not holding.enqueued or any(self._pending(holding))

    def _pending(self, holding: Holding) -> list[int]:
        placeable = self._scheduler.placeable(holding.gang)
        return [max(count - placed, 0) for count, placed in zip(placeable, holding.counts, strict=True)]

    def _advance(self, holding: Holding) -> None:
        gang, ledger, queue = holding.gang, self._ledger, self._ledger.queue_of(holding)
        if self._state.readiness.of(queue).ruling.failed or not self._state.rooms.takes_part(queue):
            return
        if not holding.enqueued and self._may_enqueue(holding):
            ledger.set_enqueued(holding, True)
        if not holding.enqueued or holding in self.hopeless:
            return
        free = ledger.free(queue, ledger.used) if self._scheduler.limits_pods else {}
        lots = self._state.nodes.place(gang, allocate(gang, free, self._pending(holding)), ledger.on_nodes)
        after = [placed + more for placed, more in zip(holding.counts, counts_of(gang, lots), strict=True)]
        if not lots or (self._scheduler.keeps_gangs and not gang.is_whole(after)):
            return
        ran = holding.runs
        for lot in lots:
            ledger.grant(holding, lot)
        self._state.admission.runners.setdefault(queue.ref, gang.manifest)
        if holding.runs and not ran:
            if gang.late:
                holding.add_late_pods()
                self._advance(holding)
            self.announce(holding)

    def _may_enqueue(self, holding: Holding) -> bool:
        asked, ledger = holding.gang.min_resources, self._ledger
        if not asked or not self._scheduler.enqueues:
            return True
        if self._scheduler.limits_enqueue and short_of(
            asked, ledger.free(ledger.queue_of(holding), ledger.reserved)
        ):
            return False
        if (most := self._state.nodes.overcommitted) is None:
            return True
        promised = total_of([(ledger.claimed, 1), (holding.claim, -1)])
        return all(amount + promised.get(name, 0) <= most.get(name, 0) for name, amount in asked.items())

    def _evict_for(self, holding: Holding, history: dict[Hashable, Holding]) -> bool:
        if not holding.enqueued or holding in self.hopeless or holding in self._looping:
            return False
        for action in self._evicting:
            if evictions := Attempt(action, holding, self._scheduler, self._ledger).evictions():
                victims = dict.fromkeys(eviction.victim for eviction in evictions)
                move = (holding, tuple((victim, tuple(victim.counts)) for victim in victims))
                if move in history:
                    self._note_loop([*list(history.values())[list(history).index(move) :], *victims])
                    return False
                history[move] = holding
                for victim in victims:
                    self._evict(action, holding, [each for each in evictions if each.victim is victim])
                return True
        return False

    def _note_loop(self, holdings: Sequence[Holding]) -> None:
        self._looping.update(holdings)
        self.loops.append(tuple(dict.fromkeys(holding.gang.manifest for holding in holdings)))

    def _evict(self, action: Action, evictor: Holding, evictions: Sequence[Eviction]) -> None:
        """The victim's controller makes its Pods anew, so they wait again."""
        victim, last = evictions[0].victim, evictions[-1]
        for eviction in evictions:
            self._ledger.grant(victim, eviction.lot._replace(pods=-eviction.lot.pods))
        if not victim.runs:
            self._ledger.set_enqueued(victim, False)
        lost = victim.gang.asks(counts_of(victim.gang, [eviction.lot for eviction in evictions]))
        kept = ", of Pods beyond the gang's minimum" if victim.runs else ""
        self.events.append(
            Event(
                step=self.step,
                action="preempted",
                workload=victim.gang.manifest,
                queue=victim.gang.queue.ref,
                taken=_shares(lost),
                preemptor=evictor.gang.manifest,
                policy=f"{action} by {listed(last.plugins)}{kept}",
                tied_with=tuple(other.gang.manifest for other in last.tied_with),
            )
        )


def _shares(amounts: Amounts) -> tuple[Share, ...]:
    return tuple(Share(None, resource, amount) for resource, amount in sorted(amounts.items()))
