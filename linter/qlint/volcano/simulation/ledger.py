"""Who holds what, in every queue and on every Node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from qlint.core.manifests import Ref
from qlint.kube.nodes import Node
from qlint.volcano.amounts import Amounts
from qlint.volcano.gang import Gang
from qlint.volcano.placement import Lot, Usage, footprint
from qlint.volcano.queues import Queue
from qlint.volcano.state import ClusterState

Book = dict[Ref, dict[str, int]]
"""Amounts by queue. A parent's include those of its subtree."""


class Holding:
    """A PodGroup in the scheduler."""

    def __init__(self, gang: Gang) -> None:
        self.gang = gang
        self.counts = [0] * len(gang.members)
        self.places: dict[tuple[int, Node | None], int] = {}
        self.enqueued = False
        self.unlisted: Amounts = {}
        """What a live PodGroup holds with Pods that the dump does not show."""

    @property
    def runs(self) -> bool:
        return bool(self.unlisted) or self.gang.is_whole(self.counts)

    @property
    def held(self) -> Amounts:
        return self.unlisted or self.gang.asks(self.counts)

    def add_late_pods(self) -> None:
        """Once it runs, the Pods that waited for that are made too."""
        gang = self.gang
        self.counts += [0] * len(gang.late)
        self.gang = replace(gang, members=[*gang.members, *gang.late], late=())

    @property
    def claim(self) -> Amounts:
        """Of the Nodes: what it holds, or what it was enqueued for."""
        waits = self.enqueued and not self.runs
        return (self.gang.min_resources or {}) if waits else self.held


class Ledger:
    def __init__(self, state: ClusterState) -> None:
        self.used: Book = defaultdict(dict)
        self.reserved: Book = defaultdict(dict)
        """The `minResources` of the enqueued groups. `enqueue` ignores what they hold beyond that."""
        self.on_nodes: Usage = defaultdict(dict)
        self.claimed: dict[str, int] = {}
        """The sum of all claims, which the `overcommit` plugin goes by."""
        self.by_queue: dict[Ref, list[Holding]] = defaultdict(list)
        self._state = state

    def queue_of(self, holding: Holding) -> Queue:
        return self._state.tree.queues[holding.gang.queue.ref]

    def holdings(self) -> Iterable[Holding]:
        return (holding for holdings in self.by_queue.values() for holding in holdings)

    def free(self, queue: Queue, book: Book) -> dict[str, int]:
        """The least that is left at the queue or at any ancestor."""
        free: dict[str, int] = {}
        for level, limits in self._state.rooms.levels(queue):
            taken = book.get(level.ref, {})
            for resource, limit in limits.items():
                left = max(limit.amount - taken.get(resource, 0), 0)
                free[resource] = min(left, free.get(resource, left))
        return free

    def set_enqueued(self, holding: Holding, enqueued: bool) -> None:
        if holding.enqueued != enqueued:
            with self._claiming(holding):
                holding.enqueued = enqueued
            self._book(self.reserved, holding, holding.gang.min_resources or {}, 1 if enqueued else -1)

    def grant(self, holding: Holding, lot: Lot) -> None:
        """A lot with a negative number of Pods gives them back."""
        index, node, pods = lot
        members = holding.gang.members[index]
        with self._claiming(holding):
            holding.counts[index] += pods
        holding.places[index, node] = holding.places.get((index, node), 0) + pods
        self._book(self.used, holding, members.requests, pods)
        if node:
            _add(self.on_nodes[node], footprint(members), pods)

    def grant_unlisted(self, holding: Holding, amounts: Amounts) -> None:
        with self._claiming(holding):
            holding.unlisted = amounts
        self._book(self.used, holding, amounts, 1)

    @contextmanager
    def _claiming(self, holding: Holding) -> Iterator[None]:
        tracked = self._state.nodes.overcommitted is not None
        _add(self.claimed, holding.claim if tracked else {}, -1)
        yield
        _add(self.claimed, holding.claim if tracked else {}, 1)

    def _book(self, book: Book, holding: Holding, amounts: Amounts, times: int) -> None:
        queue = self.queue_of(holding)
        for level in self._state.tree.upwards(queue) if self._state.rooms.hierarchical else (queue,):
            _add(book[level.ref], amounts, times)


def _add(total: dict[str, int], amounts: Amounts, times: int) -> None:
    for resource, amount in amounts.items():
        total[resource] = total.get(resource, 0) + amount * times
