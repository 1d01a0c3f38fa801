"""Which waiting workloads are worth another try, so that a crowded tree does not retry them all."""

from collections.abc import Callable, Iterable

from qlint.kueue.scheduler.contenders import Contender, Occupancy
from qlint.kueue.scheduler.demand import Demand, Option
from qlint.kueue.scheduler.nomination import Nominator
from qlint.kueue.scheduler.quota import Account

_Marks = dict[Account, int]
"""A workload has no new chance until one of these accounts has that much available."""


class Prospects:
    """For the waiting workloads of one ClusterQueue."""

    def __init__(
        self, occupancy: Occupancy, nominator: Nominator, smallest: Callable[[Demand], Demand]
    ) -> None:
        self._occupancy = occupancy
        self._nominator = nominator
        self._smallest = smallest
        self._marks: dict[Contender, _Marks] = {}
        self._lowest: _Marks | None = None
        self._tried: set[Contender] = set()

    def note_failure(self, contender: Contender) -> None:
        self._tried.add(contender)
        self._marks.pop(contender, None)
        self._mark(contender)

    def note_arrival(self) -> None:
        self._lowest = None

    def note_change(self) -> None:
        """The queue's own usage has changed, and with it what each may preempt."""
        self._marks.clear()
        self._tried.clear()
        self._lowest = None

    def first(self, waiting: Iterable[Contender]) -> Contender | None:
        """The first in the queue's order that has a chance."""
        if self._lowest is not None and not _reached(self._lowest):
            return None
        self._lowest = {}
        available: dict[Account, int] = {}
        best = None
        for contender in waiting:
            for account, mark in self._mark(contender).items():
                if account not in available:
                    available[account] = account.available()
                if mark <= available[account] and (best is None or contender.queue_rank < best.queue_rank):
                    best = contender
        return best

    def has_chance(self, contender: Contender) -> bool:
        """Once more, with fresh marks: what was short before may now suffice, and something else not."""
        self._marks.pop(contender, None)
        return _reached(self._mark(contender))

    def _mark(self, contender: Contender) -> _Marks:
        marks = self._marks.get(contender)
        if marks is None:
            marks = self._marks[contender] = self._work_out(contender)
        if (lowest := self._lowest) is not None:
            for account, mark in marks.items():
                lowest[account] = min(mark, lowest.get(account, mark))
        return marks

    def _work_out(self, contender: Contender) -> _Marks:
        if contender.demand is None:
            return {}
        needs = self._smallest(contender.demand).needs
        for need in needs:
            shortages = [self._sure_shortage(contender, option) for option in need.options]
            if all(shortages):
                return dict(shortage for shortage in shortages if shortage)
        # Only a real try can tell. After one, wait until more is free than was then.
        charges = [charge for need in needs for option in need.options for charge in option.charges]
        if contender not in self._tried:
            return {account: 0 for account, _ in charges}
        short = [(account, amount) for account, amount in charges if amount > account.available()]
        return {account: account.available() + 1 for account, _ in short or charges}

    def _sure_shortage(self, contender: Contender, option: Option) -> tuple[Account, int] | None:
        """An account that is short even after preemption at home, with nothing to be had elsewhere."""
        for account, amount in option.charges:
            available = account.available()
            if amount > available:
                needed = amount - self._occupancy.evictable_at_home(contender, account)
                if needed > available and not self._may_reclaim(contender, account, needed):
                    return account, needed
        return None

    def _may_reclaim(self, contender: Contender, account: Account, needed: int) -> bool:
        if contender.queue.preemption.reclaim == "Never" or account.parent is None:
            return False
        if account.cap is not None and account.usage + needed > account.cap:
            return False
        return self._nominator.preempts_while_borrowing(contender) or account.borrowing_level(needed)[1]


def _reached(marks: _Marks) -> bool:
    return any(mark <= account.available() for account, mark in marks.items())
