"""One cohort tree in a simulation: its workloads arrive, and cycles run until nothing moves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from qlint.core import limits
from qlint.kueue.scheduler.assigner import Resume
from qlint.kueue.scheduler.contenders import Contender, Occupancy, Victim
from qlint.kueue.scheduler.cycle import Cycles, Fate, reserves
from qlint.kueue.scheduler.lines import Line
from qlint.kueue.scheduler.nomination import Nomination, Nominator
from qlint.kueue.scheduler.prospects import Prospects
from qlint.kueue.scheduler.quota import Member
from qlint.kueue.scheduler.snapshot import Snapshot

# While two workloads chase each other, the parked ones come back, and one of them may end the chase.
_REPEATS_IN_A_SECOND = 3


class Observer(Protocol):
    def admitting(self, nomination: Nomination) -> None:
        """Called just before the quota is taken."""

    def evicting(self, victim: Victim, nomination: Nomination) -> None:
        """Called just before the quota is given up."""

    def looping(self, contenders: Sequence[Contender]) -> None: ...


class Arena:
    def __init__(
        self, snapshot: Snapshot, occupancy: Occupancy, nominator: Nominator, observer: Observer
    ) -> None:
        installation = snapshot.model.installation
        self._snapshot, self._occupancy, self._nominator, self._observer = (
            snapshot,
            occupancy,
            nominator,
            observer,
        )
        self._cycles = Cycles(snapshot, occupancy, nominator)
        self._parks_lookalikes = installation.gate("SchedulingEquivalenceHashing")
        self._keeps_progress = installation.gate("FlavorFungibilityPreserveScanProgress")
        self.lines: dict[Member, Line] = {}
        self._prospects: dict[Member, Prospects] = {}
        self._busy: dict[Member, None] = {}
        """The queues whose head is tried in the next cycle."""
        self._stalled: dict[Member, Nomination | None] = {}
        """The queues whose head fails in every cycle and stays, with what it reserves."""
        self._waiting = 0
        self._freed = False
        self._passed_over = False
        self._evictions: Counter[tuple[Contender, Contender]] = Counter()

    def submit(self, contender: Contender) -> None:
        self._join(contender)
        self._settle(thorough=False)

    def finish(self) -> None:
        """Give a last try to all that were passed over in a crowd, so that the end state is a resting one."""
        for _ in range(limits.PREEMPTION_REPEATS):
            if self._passed_over:
                self._passed_over, self._freed = False, True
                self._settle(thorough=True)

    @property
    def _crowded(self) -> bool:
        return self._waiting > limits.WAITING_RETRIED

    def _settle(self, thorough: bool) -> None:
        self._evictions.clear()
        if not self._crowded:
            self._unstall()
        self._run_cycles()
        # Parked workloads come back a second after quota is freed, so preemptors and victims go first.
        while self._freed:
            self._freed = False
            if self._crowded and not thorough:
                self._retry_the_promising()
            else:
                self._wake(self.lines)
                self._run_cycles()
            thorough = False

    def _wake(self, members: Iterable[Member]) -> None:
        for member in members:
            line = self.lines[member]
            line.wake_all()
            self._stalled.pop(member, None)
            if line.active:
                self._busy[member] = None

    def _retry_the_promising(self) -> None:
        """One at a time, in the order in which a cycle would take them."""
        self._passed_over = True
        while promising := sorted(self._promising(), key=self._precedence):
            for contender in promising:
                member = contender.member
                line = self.lines[member]
                if contender.holding or not self._prospects[member].has_chance(contender):
                    continue
                if contender in line.parked:
                    line.wake(contender)
                self._stalled.pop(member, None)
                self._busy[member] = None
                self._run_cycles()

    def _promising(self) -> Iterator[Contender]:
        for member, line in self.lines.items():
            waiting = (line.head(),) if member in self._stalled else line.parked
            if waiting and (contender := self._prospects[member].first(waiting)):
                yield contender

    def _precedence(self, contender: Contender) -> tuple[object, ...]:
        member = contender.member
        share = self._nominator.shares.of(member) if self._nominator.fair else ()
        return member.exceeds_quota(member.accounts), share, contender.queue_rank

    def _run_cycles(self) -> None:
        seen: set[tuple[tuple[Contender, Resume], ...]] = set()
        while self._busy:
            heads = [self.lines[member].head() for member in self._busy]
            seen.add(tuple([(head, head.resume) for head in heads]))
            nominations = [self._nominator.nominate(head, head.demand) for head in heads if head.demand]
            if self._run_cycle(heads, nominations):
                seen.clear()
                continue
            upcoming = [self.lines[member].head() for member in self._busy]
            if (
                tuple([(head, head.resume) for head in upcoming]) in seen
                or len(seen) > limits.FLAVOR_RETRIES * 10
            ):
                self._stall(upcoming, nominations)

    def _run_cycle(self, heads: Sequence[Contender], nominations: list[Nomination]) -> bool:
        """Whether any quota changed hands."""
        for head in heads:
            if head.demand is None:
                self._fail(head)
        standing = []
        if self._stalled and any(nomination.viable for nomination in nominations):
            standing = [nomination for nomination in self._stalled.values() if nomination]
        moved = False
        fates = self._cycles.decide(nominations + standing)
        # Victims leave before anybody is admitted, since an admission may count on what they free.
        for nomination, fate in sorted(fates, key=lambda entry: entry[1] is not Fate.PREEMPTING):
            contender = nomination.contender
            if self._stalled.get(contender.member) is nomination:
                continue
            moved = moved or fate in (Fate.ADMITTED, Fate.PREEMPTING)
            self._carry_out(nomination, fate)
        if evicted := [victim for one, fate in fates if fate is Fate.PREEMPTING for victim in one.victims]:
            self._mind_loops([victim.contender.member for victim in evicted])
        self._busy = {member: None for member in self._busy if self.lines[member].active}
        return moved

    def _carry_out(self, nomination: Nomination, fate: Fate) -> None:
        contender = nomination.contender
        forgets = fate is Fate.PREEMPTING or (fate is Fate.SKIPPED and not self._keeps_progress)
        contender.resume = () if forgets else nomination.assignment.resume
        if fate is Fate.ADMITTED:
            self._observer.admitting(nomination)
            self._leave(contender)
            self._occupancy.admit(contender, nomination.holding)
            contender.assignment = nomination.assignment
            self._prospects[contender.member].note_change()
        elif fate is Fate.PREEMPTING:
            self.lines[contender.member].keep_ahead(contender)
            for victim in nomination.victims:
                self._evict(victim, nomination)
        elif fate is Fate.FAILED:
            self._fail(contender)

    def _evict(self, victim: Victim, nomination: Nomination) -> None:
        evicted = victim.contender
        self._observer.evicting(victim, nomination)
        self._occupancy.evict(evicted)
        self._evictions[nomination.contender, evicted] += 1
        self._freed = True
        self._join(evicted)
        self.lines[evicted.member].restart_scans()
        self._prospects[evicted.member].note_change()

    def _fail(self, contender: Contender) -> None:
        line = self.lines[contender.member]
        if not line.strict and not contender.resume and contender not in line.parked:
            for parked in line.park(contender):
                self._prospects[contender.member].note_failure(parked)

    def _join(self, contender: Contender) -> None:
        member = contender.member
        if member not in self.lines:
            self.lines[member] = Line(contender.queue, self._parks_lookalikes)
            self._prospects[member] = Prospects(self._occupancy, self._nominator, self._snapshot.smallest)
        line = self.lines[member]
        line.join(contender)
        self._waiting += 1
        if contender in line.parked:
            self._prospects[member].note_arrival()
        elif member not in self._stalled or line.head() is contender:
            self._stalled.pop(member, None)
            self._busy[member] = None

    def _leave(self, contender: Contender) -> None:
        self.lines[contender.member].leave(contender)
        self._waiting -= 1

    def _stall(self, heads: Sequence[Contender], nominations: Sequence[Nomination]) -> None:
        reserving = {one.contender: one for one in nominations if not one.viable and reserves(one)}
        for head in heads:
            self._stalled[head.member] = reserving.get(head)
            self._prospects[head.member].note_failure(head)
        self._busy.clear()
        self._passed_over = self._passed_over or self._crowded

    def _unstall(self) -> None:
        self._busy |= dict.fromkeys(self._stalled)
        self._stalled.clear()

    def _mind_loops(self, losers: Sequence[Member]) -> None:
        repeats = max(self._evictions.values())
        if repeats >= limits.PREEMPTION_REPEATS:
            self._break_loop()
        elif repeats >= _REPEATS_IN_A_SECOND:
            self._wake(losers if self._crowded else self.lines)

    def _break_loop(self) -> None:
        """Where one workload evicts the same other again and again, the waiting ones among them give up."""
        repeated = [pair for pair, times in self._evictions.items() if times > limits.PREEMPTION_REPEATS // 2]
        looping = sorted({one for pair in repeated for one in pair}, key=lambda one: one.age)
        self._observer.looping(looping)
        self._evictions.clear()
        for contender in looping:
            line = self.lines[contender.member]
            if contender in line.parked or contender in line.active:
                self._leave(contender)
                if self._stalled.pop(contender.member, False) is not False:
                    self._busy[contender.member] = None
