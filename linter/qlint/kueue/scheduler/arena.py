"""One cohort tree in a simulation: its workloads arrive, and cycles run until nothing moves."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from qlint.core import limits
from qlint.kueue.scheduler.assigner import Resume
from qlint.kueue.scheduler.contenders import Contender, Victim
from qlint.kueue.scheduler.cycle import Cycles, Fate, reserves
from qlint.kueue.scheduler.nomination import Nomination, Nominator
from qlint.kueue.scheduler.prospects import Prospects
from qlint.kueue.scheduler.waiting import Waiting

# While two workloads chase each other, the parked ones come back, and one of them may end the chase.
_REPEATS_IN_A_SECOND = 3
# Counted in looks at a workload's prospects.
_COST_OF_A_TRY = 25


class Observer(Protocol):
    def admitting(self, nomination: Nomination) -> None:
        """Called just before the quota is taken."""

    def evicting(self, victim: Victim, nomination: Nomination) -> None:
        """Called just before the quota is given up."""

    def looping(self, contenders: Sequence[Contender]) -> None: ...


class Arena:
    """In a crowd, each submission earns credit for retries, and retries wait while that is spent."""

    def __init__(self, nominator: Nominator, observer: Observer, credit: int) -> None:
        installation = nominator.snapshot.model.installation
        self.waiting = Waiting(installation.gate("SchedulingEquivalenceHashing"))
        self.batched = False
        """Whether retries were ever put off past the next submission."""
        self._nominator = nominator
        self._observer = observer
        self._credit = credit
        self._cycles = Cycles(nominator)
        self._prospects = Prospects(nominator)
        self._keeps_progress = installation.gate("FlavorFungibilityPreserveScanProgress")
        self._freed = False
        self._evictions: Counter[tuple[Contender, Contender]] = Counter()

    def submit(self, contender: Contender) -> None:
        line = self.waiting.join(contender)
        if not self.waiting.crowded:
            self.waiting.rouse_stalled()
        elif not line.strict and line.active == [contender] and not self._prospects.exist(contender):
            line.park(contender)
        self._evictions.clear()
        self._credit += limits.RETRIES_PER_WORKLOAD
        self._run_cycles()
        self._retry(may_put_off=True)

    def finish(self) -> None:
        """Catch up on what a crowd has put off, so that the end state is a resting one."""
        self._evictions.clear()
        self._freed = self._freed or self.waiting.crowded
        self._retry(may_put_off=False)

    def _retry(self, may_put_off: bool) -> None:
        """Parked workloads come back a second after quota is freed, so preemptors and victims go first."""
        while self._freed:
            if may_put_off and self.waiting.crowded and self._credit < 0:
                self.batched = True
                return
            self._freed = False
            if self.waiting.crowded:
                self._retry_one_by_one()
            else:
                self.waiting.wake_queues(self.waiting.lines)
                self._run_cycles()

    def _retry_one_by_one(self) -> None:
        waiting, prospects = self.waiting, self._prospects
        resting = [contender for member in waiting.lines for contender in waiting.resting(member)]
        self._credit -= len(resting)
        for contender in sorted(filter(prospects.exist, resting), key=prospects.precedence):
            if contender in waiting.resting(contender.member) and prospects.exist(contender):
                self._credit -= _COST_OF_A_TRY
                waiting.wake(contender)
                self._run_cycles()

    def _run_cycles(self) -> None:
        seen: set[tuple[tuple[Contender, Resume], ...]] = set()
        nominations: list[Nomination] = []
        while heads := self.waiting.heads():
            state = tuple([(head, head.resume) for head in heads])
            if state in seen or len(seen) >= limits.FLAVOR_RETRIES:
                self.waiting.stall(one for one in nominations if not one.viable and reserves(one))
                return
            seen.add(state)
            nominations = [self._nominator.nominate(head, head.demand) for head in heads if head.demand]
            if self._run_cycle(heads, nominations):
                seen.clear()

    def _run_cycle(self, heads: Sequence[Contender], nominations: list[Nomination]) -> bool:
        """Whether any quota changed hands."""
        for head in heads:
            if head.demand is None:
                self._fail(head)
        standing = self.waiting.reservations() if any(one.viable for one in nominations) else []
        live = set(heads)
        fates = [entry for entry in self._cycles.decide(nominations + standing) if entry[0].contender in live]
        # Victims leave before anybody is admitted, since an admission may count on what they free.
        preempting = [nomination for nomination, fate in fates if fate is Fate.PREEMPTING]
        for nomination in preempting:
            self._preempt(nomination)
        for nomination, fate in fates:
            self._conclude(nomination, fate)
        if preempting:
            self._mind_loops(preempting)
        return any(fate in (Fate.ADMITTED, Fate.PREEMPTING) for _, fate in fates)

    def _preempt(self, nomination: Nomination) -> None:
        preemptor = nomination.contender
        self.waiting.lines[preemptor.member].keep_ahead(preemptor)
        for victim in nomination.victims:
            self._observer.evicting(victim, nomination)
            self._nominator.occupancy.evict(victim.contender)
            self.waiting.join(victim.contender).restart_scans()
            self._evictions[preemptor, victim.contender] += 1
        self._freed = True

    def _conclude(self, nomination: Nomination, fate: Fate) -> None:
        contender = nomination.contender
        forgets = fate is Fate.PREEMPTING or (fate is Fate.SKIPPED and not self._keeps_progress)
        contender.resume = () if forgets else nomination.assignment.resume
        if fate is Fate.ADMITTED:
            self._observer.admitting(nomination)
            self.waiting.leave(contender)
            self._nominator.occupancy.admit(contender, nomination.holding)
            contender.assignment = nomination.assignment
        elif fate is Fate.FAILED:
            self._fail(contender)

    def _fail(self, contender: Contender) -> None:
        line = self.waiting.lines[contender.member]
        if not line.strict and not contender.resume:
            line.park(contender)

    def _mind_loops(self, preempting: Sequence[Nomination]) -> None:
        pairs = [(one.contender, victim.contender) for one in preempting for victim in one.victims]
        repeats = max(self._evictions[pair] for pair in pairs)
        if repeats >= limits.PREEMPTION_REPEATS:
            self._break_loop()
        elif repeats >= _REPEATS_IN_A_SECOND:
            losers = [evicted.member for _, evicted in pairs]
            self.waiting.wake_queues(losers if self.waiting.crowded else self.waiting.lines)

    def _break_loop(self) -> None:
        """Where one workload evicts the same other again and again, the waiting ones among them give up."""
        repeated = [pair for pair, times in self._evictions.items() if times > limits.PREEMPTION_REPEATS // 2]
        looping = sorted({one for pair in repeated for one in pair}, key=lambda one: one.age)
        self._observer.looping(looping)
        self._evictions.clear()
        for contender in looping:
            if contender.holding is None:
                self.waiting.leave(contender)
