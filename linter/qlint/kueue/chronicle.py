"""Writes down what happens in a simulation, and why those that wait do."""

from collections.abc import Iterator, Sequence

from qlint.core.manifests import Manifest
from qlint.core.timeline import Event, Share, Shortage, Wait
from qlint.kueue.scheduler.contenders import Contender, Occupancy, Victim
from qlint.kueue.scheduler.demand import Demand
from qlint.kueue.scheduler.nomination import Nomination
from qlint.kueue.scheduler.quota import Account, Charges
from qlint.kueue.scheduler.waiting import Waiting


class Chronicle:
    def __init__(self, occupancy: Occupancy) -> None:
        self._occupancy = occupancy
        self.step = 0
        self.events: list[Event] = []
        self.loops: list[tuple[Manifest, ...]] = []
        self.in_loops: set[Contender] = set()
        self.last_eviction: int | None = None
        """Its step."""

    def running(self, contender: Contender, charges: Charges) -> None:
        """Called just before the quota is taken."""
        self._took(contender, charges, running=True)

    def admitting(self, nomination: Nomination) -> None:
        nomination.contender.admitted_at = self.step
        self._took(nomination.contender, nomination.assignment.charges, running=False)

    def evicting(self, victim: Victim, nomination: Nomination) -> None:
        evicted = victim.contender
        self.last_eviction = self.step
        self.events.append(
            Event(
                step=self.step,
                action="preempted",
                workload=evicted.manifest,
                queue=evicted.member.ref,
                taken=_shares(evicted.holding.charges if evicted.holding else {}),
                preemptor=nomination.contender.manifest,
                policy=victim.policy,
                tied_with=self._equals(evicted, nomination),
            )
        )

    def looping(self, contenders: Sequence[Contender]) -> None:
        """One round of the loop stays among the events."""
        manifests = tuple(dict.fromkeys(contender.manifest for contender in contenders))
        self.in_loops.update(contenders)
        self.loops.append(manifests)
        first = next((n for n in range(len(self.events), 0, -1) if self.events[n - 1].step != self.step), 0)
        self.events[first:] = _without_repeats(self.events[first:])

    def _took(self, contender: Contender, charges: Charges, running: bool) -> None:
        borrowed = {one: min(amount, one.usage + amount - one.subtree) for one, amount in charges.items()}
        self.events.append(
            Event(
                step=self.step,
                action="running" if running else "admitted",
                workload=contender.manifest,
                queue=contender.member.ref,
                taken=_shares(charges),
                borrowed=_shares(borrowed),
            )
        )

    def _equals(self, evicted: Contender, nomination: Nomination) -> tuple[Manifest, ...]:
        """Those that were spared, though of the same priority and perhaps admitted in the same second."""
        if evicted.admitted_at is None:
            return ()
        home = nomination.contender.member
        contended = {account.pair for account in nomination.assignment.contended}
        victims = {victim.contender for victim in nomination.victims}
        equals = [
            other.manifest
            for other in self._occupancy.admitted_with(evicted)
            if other not in victims
            and other.manifest is not evicted.manifest
            and not other.pairs.isdisjoint(contended)
            and (
                other.member is evicted.member
                or (home not in (other.member, evicted.member) and other.member.exceeds_quota(contended))
            )
        ]
        return tuple(dict.fromkeys(equals))


def _without_repeats(events: Sequence[Event]) -> list[Event]:
    """Cuts out whole rounds, from one state to the same again, so that what is left still adds up."""
    kept: list[Event] = []
    changed: frozenset[tuple[Manifest, tuple[Share, ...]]] = frozenset()
    states = [changed]
    for event in events:
        changed ^= {(event.workload, event.taken)}
        kept.append(event)
        if states.count(changed) > 1:
            last = len(states) - 1 - states[::-1].index(changed)
            del kept[last:], states[last:]
        states.append(changed)
    return kept


def _shares(charges: Charges) -> tuple[Share, ...]:
    return tuple([Share(*account.pair, amount) for account, amount in charges.items() if amount > 0])


def wait_of(contender: Contender, waiting: Waiting) -> Wait:
    line, demand = waiting.lines[contender.member], contender.smallest
    shortages = tuple(_shortages(demand)) if demand else ()
    ahead = line.head() if line.active and contender not in line.parked else contender
    if ahead is contender and not shortages:
        ahead = _reserver(contender, waiting) or contender
    return Wait(
        workload=contender.manifest,
        queue=contender.member.ref,
        shortages=shortages,
        behind=None if ahead is contender else ahead.manifest,
        no_room_on_nodes=bool(demand and demand.placed) and not shortages and ahead is contender,
    )


def _reserver(contender: Contender, waiting: Waiting) -> Contender | None:
    """The head of another queue that cannot start, and keeps free quota from this one."""
    needs = contender.smallest.needs if contender.smallest else ()
    pairs = {account.pair for need in needs for option in need.options for account, _ in option.charges}
    for other in waiting.reservations():
        if other.contender is not contender and any(one.pair in pairs for one in other.assignment.charges):
            return other.contender
    return None


def _shortages(demand: Demand) -> Iterator[Shortage]:
    """In each flavor of the first pod set that finds none, with earlier ones in their first that fits."""
    taken: dict[Account, int] = {}
    for need in demand.needs:
        lacking: list[Shortage] = []
        for option in need.options:
            asked = {account: taken.get(account, 0) + amount for account, amount in option.charges}
            short = [
                Shortage(*one.pair, n, free) for one, n in asked.items() if n > (free := one.available())
            ]
            if not short:
                taken |= asked
                break
            lacking += short
        else:
            yield from lacking
            return
