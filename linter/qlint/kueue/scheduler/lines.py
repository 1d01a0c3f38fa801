"""The workloads that wait in one ClusterQueue: Kueue's `cache/queue`."""

from bisect import insort
from operator import attrgetter

from qlint.kueue.queues import ClusterQueue
from qlint.kueue.scheduler.contenders import Contender
from qlint.kueue.scheduler.demand import Demand

_QUEUE_RANK = attrgetter("queue_rank")


class Line:
    def __init__(self, queue: ClusterQueue, parks_lookalikes: bool) -> None:
        self.strict = queue.strategy == "StrictFIFO"
        self.active: list[Contender] = []
        """In the queue's order."""
        self.parked: dict[Contender, None] = {}
        """Those that failed under BestEffortFIFO. They are not tried until quota is freed."""
        self._preemptor: Contender | None = None
        self._parks_lookalikes = parks_lookalikes
        self._failed: set[tuple[Demand | None, int]] = set()

    def head(self) -> Contender:
        """A preemptor stays ahead, so that nobody else takes what its victims leave."""
        preemptor = self._preemptor
        return preemptor if preemptor and preemptor not in self.parked else self.active[0]

    def join(self, contender: Contender) -> None:
        contender.resume = ()
        if (contender.demand, contender.priority) in self._failed:
            self.parked[contender] = None
        else:
            insort(self.active, contender, key=_QUEUE_RANK)

    def leave(self, contender: Contender) -> None:
        if contender in self.parked:
            del self.parked[contender]
        else:
            self.active.remove(contender)
        if contender is self._preemptor:
            self._preemptor = None

    def restart_scans(self) -> None:
        """Once the queue has lost a workload, flavors that were passed over are worth a new look."""
        for contender in self.active:
            contender.resume = ()

    def keep_ahead(self, contender: Contender) -> None:
        self._preemptor = None if self.strict else contender

    def park(self, contender: Contender) -> None:
        """Kueue parks with it all that look the same to the scheduler."""
        alike = [contender]
        if self._parks_lookalikes and contender.demand:
            look = (contender.demand, contender.priority)
            self._failed.add(look)
            alike = [other for other in self.active if (other.demand, other.priority) == look]
        self.parked |= dict.fromkeys(alike)
        self.active = [other for other in self.active if other not in self.parked]

    def wake(self, contender: Contender) -> None:
        self._failed.discard((contender.demand, contender.priority))
        del self.parked[contender]
        insort(self.active, contender, key=_QUEUE_RANK)

    def wake_all(self) -> None:
        self._failed.clear()
        self.active = sorted([*self.active, *self.parked], key=_QUEUE_RANK)
        self.parked.clear()
