"""What the head of a queue would take now, and from whom: Kueue's `getAssignments`."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from qlint.kueue.scheduler.assigner import NO_FIT, Assignment, Mode, Rating
from qlint.kueue.scheduler.classic import ClassicSearch
from qlint.kueue.scheduler.contenders import Contender, Holding, Occupancy, Victim
from qlint.kueue.scheduler.demand import Demand, Option
from qlint.kueue.scheduler.eviction import Eviction
from qlint.kueue.scheduler.fair import FairSearch
from qlint.kueue.scheduler.placement import Unplaced
from qlint.kueue.scheduler.quota import Account, Charges, Pair
from qlint.kueue.scheduler.shares import Shares
from qlint.kueue.scheduler.snapshot import Snapshot


class Nomination(Struct, frozen=True, eq=False):
    contender: Contender
    assignment: Assignment
    victims: Sequence[Victim] = ()

    @property
    def viable(self) -> bool:
        return self.assignment.mode is Mode.FIT or bool(self.victims)

    @property
    def holding(self) -> Holding:
        return Holding(self.assignment.charges, self.assignment.seats)


class Nominator:
    def __init__(self, snapshot: Snapshot, occupancy: Occupancy) -> None:
        installation = snapshot.model.installation
        self.snapshot = snapshot
        self.occupancy = occupancy
        self.fair = installation.configuration.fair_sharing
        self.shares = Shares()
        self._strategies = installation.configuration.preemption_strategies
        self._free_within_quota = installation.gate("FairSharingPreemptWithinNominal")

    def nominate(self, contender: Contender, demand: Demand, pinned: Sequence[Option] = ()) -> Nomination:
        def rate(account: Account, amount: int) -> Rating:
            return self._rate(contender, account, amount)

        def attempt(sized: Demand) -> Nomination:
            assignment = self.snapshot.assigner.assign(sized, contender.resume, rate, pinned)
            return self._with_victims(contender, assignment)

        def viable(smaller: Demand) -> Nomination | None:
            nomination = attempt(smaller)
            return nomination if nomination.viable else None

        full = attempt(demand)
        return full if full.viable else self.snapshot.shrink(demand, viable) or full

    def preempts_while_borrowing(self, contender: Contender) -> bool:
        policies = contender.queue.preemption
        return policies.while_borrowing != "Never" or (self.fair and policies.reclaim != "Never")

    def _rate(self, contender: Contender, account: Account, amount: int) -> Rating:
        """Kueue's `fitsResourceQuota`."""
        level, held_below_root = account.borrowing_level(amount)
        if amount <= account.available():
            return Rating(Mode.FIT, level)
        if amount > account.subtree and not held_below_root and not self.preempts_while_borrowing(contender):
            return NO_FIT
        victims = self._victims(contender, {account: amount}, (account.pair,), None)
        if not victims:
            return Rating(Mode.NO_VICTIMS, level)
        with self.occupancy.without([victim.contender for victim in victims]):
            level = account.borrowing_level(amount)[0]
        at_home = any(victim.contender.member is contender.member for victim in victims)
        return Rating(Mode.PREEMPT if at_home else Mode.RECLAIM, level)

    def _with_victims(self, contender: Contender, assignment: Assignment) -> Nomination:
        if assignment.mode is not Mode.PREEMPT:
            return Nomination(contender, assignment)
        placer, demand, options = self.snapshot.placer, assignment.demand, assignment.options

        def has_room() -> bool:
            return not isinstance(placer.place(demand, options, idle=False), Unplaced)

        charges = {account: amount for account, amount in assignment.charges.items() if amount}
        contended = {account.pair for account in assignment.contended}
        victims = self._victims(contender, charges, contended, has_room if demand.placed else None)
        if victims and demand.placed:
            with self.occupancy.without([victim.contender for victim in victims]):
                assignment = replace(assignment, seats=placer.place(demand, options, idle=False))
        return Nomination(contender, assignment, victims)

    def _victims(
        self,
        contender: Contender,
        charges: Charges,
        contended: Collection[Pair],
        has_room: Callable[[], bool] | None,
    ) -> list[Victim]:
        policies = contender.queue.preemption
        if policies.within_queue == policies.reclaim == "Never":
            return []
        eviction = Eviction(self.occupancy, contender, charges, contended, has_room)
        if self.fair:
            return FairSearch(eviction, self.shares, self._strategies, self._free_within_quota).run()
        return ClassicSearch(eviction).run()
