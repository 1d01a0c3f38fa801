"""The workloads of a simulation, and what the admitted ones hold."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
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


class Contender:
    __slots__ = (
        "admitted_at",
        "age",
        "assignment",
        "demand",
        "holding",
        "manifest",
        "member",
        "pairs",
        "priority",
        "queue",
        "queue_rank",
        "resume",
        "victim_rank",
    )

    def __init__(
        self,
        manifest: Manifest,
        queue: ClusterQueue,
        member: Member,
        demand: Demand | None,
        priority: int,
        age: int,
    ) -> None:
        self.manifest = manifest
        self.queue = queue
        self.member = member
        self.demand = demand
        """`None` if it takes a place in the queue and fails before flavors are looked at."""
        self.priority = priority
        self.age = age
        """Lower is older."""
        self.queue_rank = (-priority, age)
        self.resume: Resume = ()
        self.holding: Holding | None = None
        self.assignment: Assignment | None = None
        """By which it was last admitted. `None` also if it was running from the start."""
        self.pairs: frozenset[Pair] = frozenset()
        self.admitted_at: int | None = None
        """The step. Kueue records whole seconds, so admissions of one step may count as simultaneous."""
        self.victim_rank = (priority, 0)

    def may_evict(self, other: "Contender", policy: str) -> bool:
        if policy == "LowerOrNewerEqualPriority":
            return self.queue_rank < other.queue_rank
        return policy == "Any" or (policy == "LowerPriority" and other.priority < self.priority)


class Victim(Struct, frozen=True):
    contender: Contender
    policy: str
    """The setting that allows it."""


_VICTIM_RANK = attrgetter("victim_rank")


class Occupancy:
    """Who holds quota, in the order of eviction: lowest priority first, then latest admitted."""

    def __init__(self, fleets: Fleets) -> None:
        self._fleets = fleets
        self._running: defaultdict[Member, list[Contender]] = defaultdict(list)
        """By ClusterQueue, and by root for its whole tree."""
        self._admissions = 0

    def charge(self, holding: Holding | None, sign: int) -> None:
        """Only the usage: for trying things out."""
        if holding:
            for account, amount in holding.charges.items():
                account.charge(amount * sign)
            if holding.seats:
                self._fleets.occupy(holding.seats, sign)

    def admit(self, contender: Contender, holding: Holding) -> None:
        self._admissions += 1
        contender.holding = holding
        contender.pairs = frozenset([account.pair for account in holding.charges])
        contender.victim_rank = (contender.priority, -self._admissions)
        self.charge(holding, 1)
        for member in {contender.member, contender.member.root}:
            insort(self._running[member], contender, key=_VICTIM_RANK)

    def evict(self, contender: Contender) -> None:
        self.charge(contender.holding, -1)
        contender.holding = None
        for member in {contender.member, contender.member.root}:
            running = self._running[member]
            del running[bisect_left(running, contender.victim_rank, key=_VICTIM_RANK)]

    def admitted_with(self, contender: Contender) -> Iterator[Contender]:
        """Those in its tree that follow it as victims, and have its priority and its step of admission."""
        running = self._running[contender.member.root]
        for index in range(bisect_left(running, contender.victim_rank, key=_VICTIM_RANK) + 1, len(running)):
            other = running[index]
            if (other.priority, other.admitted_at) != (contender.priority, contender.admitted_at):
                return
            yield other

    def evictable(self, member: Member, preemptor: Contender, policy: str) -> Iterator[Contender]:
        if policy == "Never":
            return
        for other in self._running[member]:
            if preemptor.may_evict(other, policy):
                yield other
            elif other.priority > preemptor.priority or policy != "LowerOrNewerEqualPriority":
                return

    def evictable_at_home(self, preemptor: Contender, account: Account) -> int:
        """How much of one account it could free by preempting in its own queue."""
        others = self.evictable(preemptor.member, preemptor, preemptor.queue.preemption.within_queue)
        return sum([other.holding.charges.get(account, 0) for other in others if other.holding])
