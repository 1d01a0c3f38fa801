"""How much each queue may hold, once the guarantees of the others are set aside."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce

from msgspec import Struct

from qlint.core.manifests import Ref
from qlint.core.unknown import Unknown
from qlint.volcano.amounts import (
    CPU_AND_MEMORY,
    Amounts,
    as_scheduled,
    counted,
    is_counted,
    total_of,
    unknown_among,
)
from qlint.volcano.installation import Installation
from qlint.volcano.names import ROOT
from qlint.volcano.queues import Queue
from qlint.volcano.readiness import Readiness
from qlint.volcano.tree import Inherited, QueueTree


class Limit(Struct, frozen=True):
    amount: int
    holder: Queue | None
    """The queue whose capability it is, or what is left of it. `None` for the Nodes."""


Limits = Mapping[str, Limit]


class Room(Struct, frozen=True):
    """A resource that is left out is unlimited."""

    capability: Limits = {}
    """Its own, or else its parent's."""
    own: Limits = {}
    """What is tested at this queue."""
    most: Limits = {}
    """The lowest of `own` here and at every ancestor."""
    unsure: Mapping[str, Unknown] = {}
    """The resources of which there may be less."""


class _Promised(Struct, frozen=True):
    total: Amounts
    unsure: Mapping[str, Unknown]


_UNLIMITED = Room()


class Rooms:
    def __init__(
        self,
        tree: QueueTree,
        readiness: Readiness,
        installation: Installation,
        node_total: Amounts | None,
        asked: Iterable[str],
    ) -> None:
        """`asked` yields the resources that workloads ask for; it is read only if `root` has a capability."""
        self._tree = tree
        self._readiness = readiness
        self._ungated = "scheduler" in installation.ungated
        self._plugin = installation.config.queue_plugin
        self.hierarchical = self._plugin == "hierarchical-capacity"
        flat = self._plugin == "capacity" or installation.config.plugin("proportion") is not None
        self._node_total = node_total if flat else None
        self._asked = asked
        self._nested = Inherited(tree, self._nested_room)
        self._promised: dict[Ref | None, _Promised] = {}

    def of(self, queue: Queue) -> Room:
        room = self._nested.of(queue) if self.hierarchical else self._flat_room(queue)
        if self._node_total is None:
            return room
        whole = {resource: Limit(amount, None) for resource, amount in self._node_total.items()}
        promised = self._promised_among(None)
        share = _left_for(queue, whole, promised)
        return Room(
            room.capability,
            _lower(room.own, share),
            _lower(room.most, share),
            {**promised.unsure, **room.unsure},
        )

    def levels(self, queue: Queue) -> Iterator[tuple[Queue, Limits]]:
        """Each queue at which a Pod of this one is tested, with its limits."""
        yield queue, self.of(queue).own
        if self.hierarchical:
            for ancestor in self._tree.upwards(self._tree.parent(queue)):
                yield ancestor, self._nested.of(ancestor).own

    def takes_part(self, queue: Queue) -> bool:
        """The scheduler sees closed Queues too, but only the NamespaceQueues that are ready."""
        return not queue.is_local or not (self._ungated or self._readiness.of(queue).ruling.failed)

    def add_leaf(self, queue: Queue) -> None:
        if queue.guarantee:
            self._nested.forget()
            for group in self._promised.keys() & {queue.parent, None}:
                self._promised[group] = self._with(self._promised[group], queue)

    def forget(self) -> None:
        self._nested.forget()
        self._promised.clear()

    def _flat_room(self, queue: Queue) -> Room:
        if self._plugin == "none":
            return _UNLIMITED
        own = own_capability(queue)
        return Room(own, own, own, unknown_among(queue.capability))

    def _nested_room(self, queue: Queue, parent_room: Room | None) -> Room:
        above = parent_room or _UNLIMITED
        own = own_capability(queue)
        if queue.ref == ROOT and any(limit.amount for limit in own.values()):
            # Once `root` has a capability, whatever it leaves out is 0.
            own = {**dict.fromkeys(self._asked_resources, Limit(0, queue)), **own}
        capability, unsure = {**above.capability, **own}, {**above.unsure, **unknown_among(queue.capability)}
        left = above.own
        if left:
            promised = self._promised_among(queue.parent)
            left = _left_for(queue, left, promised)
            unsure |= {name: unknown for name, unknown in promised.unsure.items() if name in left}
        room = _lower(capability, left)
        return Room(capability, room, _lower(room, above.most), unsure)

    @cached_property
    def _asked_resources(self) -> list[str]:
        return sorted({*CPU_AND_MEMORY, *self._asked})

    def _promised_among(self, parent: Ref | None) -> _Promised:
        """To the children of `parent`, or to all queues."""
        if parent not in self._promised:
            queues = self._tree.children(parent) if parent else self._tree.queues.values()
            self._promised[parent] = reduce(self._with, queues, _Promised({}, {}))
        return self._promised[parent]

    def _with(self, promised: _Promised, queue: Queue) -> _Promised:
        if not queue.guarantee or not self.takes_part(queue):
            return promised
        total = total_of([(promised.total, 1), (counted(queue.guarantee), 1)])
        return _Promised(total, {**promised.unsure, **unknown_among(queue.guarantee)})


def own_capability(queue: Queue) -> dict[str, Limit]:
    """For cpu and memory 0 means unset. For anything else it is a limit."""
    return {
        resource: Limit(as_scheduled(resource, amount), queue)
        for resource, amount in queue.capability.items()
        if isinstance(amount, int) and is_counted(resource) and (amount > 0 or resource not in CPU_AND_MEMORY)
    }


def amounts_of(limits: Limits) -> dict[str, int]:
    return {resource: limit.amount for resource, limit in limits.items()}


def _left_for(queue: Queue, shared: Limits, promised: _Promised) -> Limits:
    if not promised.total:
        return shared
    own, unknown = counted(queue.guarantee), unknown_among(queue.guarantee)
    return {
        resource: limit
        if resource in unknown
        else Limit(
            max(limit.amount - promised.total.get(resource, 0), 0) + own.get(resource, 0), limit.holder
        )
        for resource, limit in shared.items()
    }


def _lower(first: Limits, second: Limits) -> Limits:
    """On a tie the first one stays."""
    lowest = dict(first)
    for resource, limit in second.items():
        if resource not in lowest or limit.amount < lowest[resource].amount:
            lowest[resource] = limit
    return lowest
