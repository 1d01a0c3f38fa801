"""The workloads of a simulation, and what the admitted ones hold."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter

from msgspec import Struct

from qlint.core.manifests import Manifest
from qlint.kueue.queues import ClusterQueue
from qlint.kueue.scheduler.assigner import Assignment, Resume
from qlint.kueue.scheduler.demand import Demand
from qlint.kueue.scheduler.domains import Fleets
from qlint.kueue.scheduler.placement import Seat
from qlint.kueue.scheduler.quota import Account, Charges, Member, Pair


class Holding(Struct, frozen=True, eq=False):
    charges: Charges
    seats: Sequence[Seat] = ()


class Contender(Struct, kw_only=True, eq=False):
    manifest: Manifest
    queue: ClusterQueue
    member: Member
    demand: Demand | None
    """`None` if it takes a place in the queue and fails before flavors are looked at."""
    smallest: Demand | None
    """With the fewest pods that it accepts."""
    priority: int
    age: int
    """Lower is older."""
    resume: Resume = ()
    holding: Holding | None = None
    assignment: Assignment | None = None
    """By which it was last admitted. `None` also if it was running from the start."""
    pairs: frozenset[Pair] = frozenset()
    admitted_at: int | None = None
    """The step. Kueue records whole seconds, so admissions of one step may count as simultaneous."""
    queue_rank: tuple[int, int] = (0, 0)
    victim_rank: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        self.queue_rank = (-self.priority, self.age)


class Victim(Struct, frozen=True):
    contender: Contender
    policy: str
    """The setting that allows it."""


_VICTIM_RANK = attrgetter("victim_rank")
_PRIORITY = attrgetter("priority")


class Occupancy:
    """Who holds quota, in the order of eviction: lowest priority first, then latest admitted."""

    def __init__(self, fleets: Fleets) -> None:
        self._fleets = fleets
        self._running: defaultdict[Member, list[Contender]] = defaultdict(list)
        """By ClusterQueue, and by root for its whole tree."""
        self._admissions = 0
        self._borrowers: dict[Account, Contender | None] = {}

    def charge(self, holding: Holding | None, sign: int) -> None:
        """Only the usage: for trying things out."""
        if holding:
            for account, amount in holding.charges.items():
                account.charge(amount * sign)
            if holding.seats:
                self._fleets.occupy(holding.seats, sign)

    @contextmanager
    def without(self, contenders: Collection[Contender]) -> Iterator[None]:
        for contender in contenders:
            self.charge(contender.holding, -1)
        yield
        for contender in contenders:
            self.charge(contender.holding, 1)

    def vacate(self) -> None:
        """Leave the accounts idle again."""
        for member, running in self._running.items():
            for contender in running if member.parent is None else ():
                self.charge(contender.holding, -1)

    def admit(self, contender: Contender, holding: Holding) -> None:
        self._admissions += 1
        self._borrowers.clear()
        contender.holding = holding
        contender.pairs = frozenset([account.pair for account in holding.charges])
        contender.victim_rank = (contender.priority, -self._admissions)
        self.charge(holding, 1)
        for member in {contender.member, contender.member.root}:
            insort(self._running[member], contender, key=_VICTIM_RANK)

    def evict(self, contender: Contender) -> None:
        self.charge(contender.holding, -1)
        contender.holding = None
        self._borrowers.clear()
        for member in {contender.member, contender.member.root}:
            running = self._running[member]
            del running[bisect_left(running, contender.victim_rank, key=_VICTIM_RANK)]

    def first_borrower(self, top: Account) -> Contender | None:
        """Of those that hold this pair in a queue that borrows, the one that is evicted first."""
        if top not in self._borrowers:
            holders = (one for one in self._running[top.member] if top.pair in one.pairs)
            self._borrowers[top] = next((one for one in holders if one.member.exceeds_quota(one.pairs)), None)
        return self._borrowers[top]

    def admitted_with(self, contender: Contender) -> Iterator[Contender]:
        """Those in its tree that follow it as victims, and have its priority and its step of admission."""
        running = self._running[contender.member.root]
        for index in range(bisect_left(running, contender.victim_rank, key=_VICTIM_RANK) + 1, len(running)):
            other = running[index]
            if (other.priority, other.admitted_at) != (contender.priority, contender.admitted_at):
                return
            yield other

    def evictable(self, member: Member, preemptor: Contender, policy: str) -> Sequence[Contender]:
        running = self._running[member]
        if policy == "LowerPriority":
            return running[: bisect_left(running, preemptor.priority, key=_PRIORITY)]
        if policy == "LowerOrNewerEqualPriority":
            return [other for other in running if preemptor.queue_rank < other.queue_rank]
        return running if policy == "Any" else ()

    def evictable_at_home(self, preemptor: Contender, account: Account) -> int:
        """How much of one account it could free by preempting in its own queue."""
        amount = 0
        for other in self.evictable(preemptor.member, preemptor, preemptor.queue.preemption.within_queue):
            if other.holding:
                amount += other.holding.charges.get(account, 0)
        return amount
