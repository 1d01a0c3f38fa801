"""The waiting workloads of one cohort tree, and which of them the next cycle tries."""

from collections.abc import Collection, Iterable

from qlint.core import limits
from qlint.kueue.scheduler.contenders import Contender
from qlint.kueue.scheduler.lines import Line
from qlint.kueue.scheduler.nomination import Nomination
from qlint.kueue.scheduler.quota import Member


class Waiting:
    def __init__(self, parks_lookalikes: bool) -> None:
        self.lines: dict[Member, Line] = {}
        self._parks_lookalikes = parks_lookalikes
        self._size = 0
        self._busy: dict[Member, None] = {}
        self._stalled: dict[Member, Nomination | None] = {}
        """The queues whose head fails in every cycle and stays, with its nomination if that reserves."""

    @property
    def crowded(self) -> bool:
        return self._size > limits.CROWD

    def heads(self) -> list[Contender]:
        self._busy = {member: None for member in self._busy if self.lines[member].active}
        return [self.lines[member].head() for member in self._busy]

    def reservations(self) -> list[Nomination]:
        return [nomination for nomination in self._stalled.values() if nomination]

    def join(self, contender: Contender) -> Line:
        member = contender.member
        if member not in self.lines:
            self.lines[member] = Line(contender.queue, self._parks_lookalikes)
        line = self.lines[member]
        line.join(contender)
        self._size += 1
        if contender not in line.parked and line.head() is contender:
            self._rouse(member)
        return line

    def leave(self, contender: Contender) -> None:
        self.lines[contender.member].leave(contender)
        self._size -= 1
        self._rouse(contender.member)

    def stall(self, reserving: Iterable[Nomination]) -> None:
        """The present heads get nowhere, so cycles leave them out until they are roused."""
        self._stalled |= dict.fromkeys(self._busy)
        self._stalled |= {
            one.contender.member: one for one in reserving if one.contender.member in self._busy
        }
        self._busy.clear()

    def rouse_stalled(self) -> None:
        self._busy |= dict.fromkeys(self._stalled)
        self._stalled.clear()

    def wake_queues(self, members: Iterable[Member]) -> None:
        for member in members:
            self.lines[member].wake_all()
            self._rouse(member)

    def wake(self, contender: Contender) -> None:
        line = self.lines[contender.member]
        if contender in line.parked:
            line.wake(contender)
        self._rouse(contender.member)

    def resting(self, member: Member) -> Collection[Contender]:
        """Those that nothing but a wake gets tried."""
        line = self.lines[member]
        return (line.head(), *line.parked) if member in self._stalled else line.parked

    def _rouse(self, member: Member) -> None:
        self._stalled.pop(member, None)
        self._busy[member] = None
