"""Trees of Queues and NamespaceQueues whose numbers sit on or next to the limits that their parents set."""

from collections.abc import Callable

from qlint.core.documents import Data
from tools.generators.dice import Dice
from tools.generators.volcano.amounts import Amounts, spelt
from tools.manifests import GPU, VOLCANO_API, make

NAMESPACES = ["vision", "speech", "ranking"]
_TREES = (
    "alder birch cedar dogwood elm fir ginkgo hazel ilex juniper kapok larch maple nutmeg oak pine quince"
)
_NAMES = [*_TREES.split(), "rowan", "spruce", "teak"]


class Queue:
    def __init__(self, name: str, namespace: str, parent: "Queue | None") -> None:
        self.name = name
        self.namespace = namespace
        """Empty for a cluster's Queue."""
        self.parent = parent
        self.capability: Amounts = {}
        self.deserved: Amounts = {}
        self.guarantee: Amounts = {}
        self.children: list[Queue] = []
        self.allowed: set[str] = set()

    def ceiling(self, resource: str) -> int | None:
        """The nearest capability at or above this queue."""
        if resource in self.capability:
            return self.capability[resource]
        return self.parent.ceiling(resource) if self.parent else None

    def room(self, resource: str) -> int | None:
        """What is left for this queue once its siblings' guarantees are set aside."""
        above = self.parent.room(resource) if self.parent else None
        if self.parent and above is not None:
            promised = sum(child.guarantee.get(resource, 0) for child in self.parent.children)
            above = max(above - promised, 0) + self.guarantee.get(resource, 0)
        return min((each for each in (above, self.ceiling(resource)) if each is not None), default=None)

    def manifest(self, dice: Dice) -> Data:
        spec: Data = {}
        if self.parent:
            crosses = self.namespace and not self.parent.namespace
            spec["parent"] = f"cluster/{self.parent.name}" if crosses else self.parent.name
        elif dice.chance(0.3):
            spec["parent"] = "root"
        if self.allowed:
            spec["allowedNamespaces"] = ["*"] if dice.chance(0.2) else sorted(self.allowed)
        for key, amounts in (("capability", self.capability), ("deserved", self.deserved)):
            if amounts:
                spec[key] = spelt(dice, amounts)
        if self.guarantee:
            spec["guarantee"] = {"resource": spelt(dice, self.guarantee)}
        if dice.chance(0.2):
            spec["reclaimable"] = dice.chance(0.5)
        kind = "NamespaceQueue" if self.namespace else "Queue"
        return make(VOLCANO_API, kind, self.name, namespace=self.namespace or None) | {"spec": spec}


class Forest:
    def __init__(self, dice: Dice, faults: float) -> None:
        self.dice = dice
        self.faults = faults
        """The chance that any one decision oversteps a limit."""
        self.resources = dice.choice([["cpu"], ["cpu", "memory"], ["cpu", GPU], ["cpu", "memory", GPU]])
        self.queues: list[Queue] = []

    @property
    def leaves(self) -> list[Queue]:
        return [queue for queue in self.queues if not queue.children]

    def grow(self, size: int) -> list[Data]:
        dice = self.dice
        self._add("", None)
        deep, namespaced = dice.chance(0.2), dice.choice([0.0, 0.5, 0.8, 0.8, 1.0, 1.0])
        while len(self.queues) < size:
            parent = self.queues[-1] if deep and dice.chance(0.9) else dice.choice(self.queues)
            if dice.chance(0.06):
                self._add("", None)
            elif parent.namespace or dice.chance(namespaced):
                self._add(parent.namespace or dice.choice(NAMESPACES), parent)
            else:
                self._add("", parent)
        return [queue.manifest(dice) for queue in self.queues]

    def _add(self, namespace: str, parent: Queue | None) -> None:
        used = {queue.name for queue in self.queues if queue.namespace == namespace}
        queue = Queue(self.dice.choice([name for name in _NAMES if name not in used]), namespace, parent)
        for resource in self.resources:
            self._size(queue, resource)
        if parent:
            parent.children.append(queue)
            if namespace and not parent.namespace and not self.dice.chance(self.faults):
                parent.allowed.add(namespace)
        self.queues.append(queue)

    def _size(self, queue: Queue, resource: str) -> None:
        dice = self.dice
        top = queue.ceiling(resource) or dice.choice([8, 16] if resource == GPU else [32, 48, 64, 128])
        if dice.chance(0.55 if queue.parent else 0.85):
            top = queue.capability[resource] = self._up_to(top, floor=1)
        deserved = self._share(queue, lambda each: each.deserved, resource, top) if dice.chance(0.65) else 0
        if deserved:
            queue.deserved[resource] = deserved
        wanted = dice.chance(0.7 if deserved else self.faults / 2)
        if wanted and (guarantee := self._share(queue, lambda each: each.guarantee, resource, deserved or 1)):
            queue.guarantee[resource] = guarantee

    def _share(self, queue: Queue, amounts: Callable[[Queue], Amounts], resource: str, limit: int) -> int:
        """A deserved or guaranteed amount near what the parent has left."""
        parent = queue.parent
        if parent and resource in amounts(parent):
            taken = sum(amounts(child).get(resource, 0) for child in parent.children)
            limit = min(limit, max(amounts(parent)[resource] - taken, 0))
        elif parent and not queue.namespace and not self.dice.chance(self.faults * 2):
            return 0  # Between a cluster's Queues, a missing entry counts as zero.
        return self._up_to(limit)

    def _up_to(self, limit: int, floor: int = 0) -> int:
        if self.dice.chance(self.faults):
            return limit + 1
        low = max(floor, limit // 4)
        return limit if low >= limit or self.dice.chance(0.3) else self.dice.randint(low, limit)
