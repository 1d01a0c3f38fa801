"""One scheduling cycle over the heads of a cohort tree: Kueue's `schedule`."""

from collections.abc import Sequence
from enum import Enum, auto

from qlint.kueue.scheduler.assigner import Mode
from qlint.kueue.scheduler.contenders import Contender, Holding
from qlint.kueue.scheduler.nomination import Nomination, Nominator
from qlint.kueue.scheduler.ordering import Ordering
from qlint.kueue.scheduler.quota import all_available


class Fate(Enum):
    ADMITTED = auto()
    PREEMPTING = auto()
    SKIPPED = auto()
    """It would have had its way, but an earlier head came first."""
    FAILED = auto()


class Cycles:
    def __init__(self, nominator: Nominator) -> None:
        snapshot, occupancy = nominator.snapshot, nominator.occupancy
        installation = snapshot.model.installation
        self._placer = snapshot.placer
        self._occupancy = occupancy
        self._nominator = nominator
        self._ordering = Ordering(installation, occupancy, nominator.shares)
        self._places_again = installation.gate("TASRecomputeAssignmentWithinSchedulingCycle")

    def decide(self, nominations: Sequence[Nomination]) -> list[tuple[Nomination, Fate]]:
        """In the order of handling. Usage is left as it was found."""
        undecided = dict.fromkeys(nominations)
        viable = sum(nomination.viable for nomination in nominations)
        fates = []
        claims: list[Holding] = []
        leaving: set[Contender] = set()
        for nomination in self._ordering.of(nominations) if viable else ():
            del undecided[nomination]
            viable -= nomination.viable
            handled, fate = self._handle(nomination, leaving)
            fates.append((handled, fate))
            if not viable:
                break
            if fate is not Fate.SKIPPED and (claim := _claim(handled)):
                self._occupancy.charge(claim, 1)
                claims.append(claim)
                leaving.update(victim.contender for victim in handled.victims)
        for claim in claims:
            self._occupancy.charge(claim, -1)
        return fates + [(nomination, Fate.FAILED) for nomination in undecided]

    def _handle(self, nomination: Nomination, leaving: set[Contender]) -> tuple[Nomination, Fate]:
        if not nomination.viable:
            return nomination, Fate.FAILED
        has_quota, has_room = self._still_fits(nomination, leaving)
        contender = nomination.contender
        if has_quota and not has_room and self._places_again and contender.demand:
            contender.resume = ()
            nomination = self._nominator.nominate(contender, contender.demand, nomination.assignment.options)
            if not nomination.viable:
                return nomination, Fate.FAILED
            has_quota, has_room = self._still_fits(nomination, leaving)
        if not (has_quota and has_room) or any(victim.contender in leaving for victim in nomination.victims):
            return nomination, Fate.SKIPPED
        return nomination, Fate.PREEMPTING if nomination.victims else Fate.ADMITTED

    def _still_fits(self, nomination: Nomination, leaving: set[Contender]) -> tuple[bool, bool]:
        """By quota, and on the Nodes."""
        assignment, seats = nomination.assignment, nomination.assignment.seats
        with self._occupancy.without(leaving.union(victim.contender for victim in nomination.victims)):
            has_room = not seats or self._placer.still_free(assignment.options, seats)
            return all_available(assignment.charges), has_room


def reserves(nomination: Nomination) -> bool:
    """A head that finds no victims keeps others from its quota, unless it could always take that back."""
    return (
        nomination.assignment.mode is Mode.PREEMPT and nomination.contender.queue.preemption.reclaim != "Any"
    )


def _claim(nomination: Nomination) -> Holding | None:
    """What later heads of the cycle cannot have."""
    if nomination.viable:
        return nomination.holding
    if not reserves(nomination):
        return None
    assignment, reserved = nomination.assignment, {}
    for account, amount in assignment.charges.items():
        bound = account.cap if assignment.level else account.subtree
        reserved[account] = amount if bound is None else max(min(amount, bound - account.usage), 0)
    return Holding(reserved, assignment.seats)
