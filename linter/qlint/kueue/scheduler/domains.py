"""The Nodes of each flavor, as a tree of topology domains, and what is in use on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from qlint.core.fields import text_at
from qlint.core.kinds import NODE, POD
from qlint.core.unknown import Answer, Unknown, all_of
from qlint.kube.nodes import Node, parse_node
from qlint.kube.pods import PodTemplate, parse_template
from qlint.kube.quantities import ONE
from qlint.kube.requests import pod_requests
from qlint.kube.selectors import Requirement, equalities, matches
from qlint.kueue.model import Model
from qlint.kueue.queues import HOSTNAME, Flavor, Topology
from qlint.kueue.scheduler.reading import Reading

LeafKey = tuple[str, ...]
Footprint = Mapping[str, int]
"""What one pod takes of a Node, its place among `pods` included."""


class Domain:
    __slots__ = ("capacity", "children", "key", "node", "values")

    def __init__(self, values: tuple[str, ...]) -> None:
        self.values = values
        """Its label at each level, from the widest down to its own."""
        self.children: list[Domain] = []
        self.key: LeafKey = ()
        self.capacity: Counter[str] = Counter()
        self.node: Node | None = None
        """Set where the lowest level is the hostname. Otherwise a leaf is a pool, and takes any pod."""


class Fleet:
    """The Nodes that one flavor can use."""

    def __init__(self, flavor: Flavor, topology: Topology) -> None:
        self.flavor = flavor
        self.topology = topology
        self.levels: list[dict[tuple[str, ...], Domain]] = [{} for _ in topology.levels]
        self.size = 0
        self.doubt: str | None = None

    def add(self, node: Node, capacity: Mapping[str, int]) -> None:
        values = tuple(node.labels[level] for level in self.topology.levels)
        above = None
        for depth, domains in enumerate(self.levels, 1):
            if (domain := domains.get(values[:depth])) is None:
                domain = domains[values[:depth]] = Domain(values[:depth])
                if above:
                    above.children.append(domain)
            above = domain
        leaf = self.levels[-1][values]
        leaf.key = leaf_key(self.flavor.name, self.topology.levels, values)
        leaf.capacity.update(capacity)
        if self.topology.levels[-1] == HOSTNAME:
            leaf.node = leaf.node or node
        self.size += 1


def leaf_key(flavor: str, levels: tuple[str, ...], values: tuple[str, ...]) -> LeafKey:
    """Flavors that both reach down to single hosts share what is in use on them."""
    return values[-1:] if levels[-1:] == (HOSTNAME,) else (flavor, *values)


def footprint(template: PodTemplate, reading: Reading) -> Footprint:
    asked = {name: reading.request(amount, name) for name, amount in pod_requests(template).items()}
    return {name: amount for name, amount in asked.items() if amount > 0} | {"pods": ONE}


class Fleets:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_flavor: dict[str, Fleet | None] = {}
        self.used: defaultdict[LeafKey, Counter[str]] = defaultdict(Counter)

    def of(self, name: str) -> Fleet | None:
        """`None` where the Nodes are not known, so that room is assumed."""
        if name not in self._by_flavor:
            flavor = self._model.flavors[name]
            topology = self._model.topologies.get(flavor.topology)
            known = topology and topology.levels and self._nodes
            self._by_flavor[name] = self._gather(flavor, topology) if topology and known else None
        return self._by_flavor[name]

    def occupy(self, seats: Iterable[tuple[LeafKey, Footprint, int]], sign: int) -> None:
        for key, each, pods in seats:
            self.used[key].update({name: amount * pods * sign for name, amount in each.items()})

    def _gather(self, flavor: Flavor, topology: Topology) -> Fleet:
        fleet, reading, store = Fleet(flavor, topology), Reading(hopeful=False), self._model.store
        wanted = equalities(flavor.labels, ()) + tuple(
            Requirement(key, "Exists", ()) for key in topology.levels
        )
        for node in self._nodes:
            if reading.holds(all_of((matches(wanted, node.labels), self._usable(node)))):
                free = Counter(
                    {name: reading.supply(amount, name) for name, amount in node.allocatable.items()}
                )
                free.subtract(self._bound_pods.get(node.name, {}))
                fleet.add(node, free)
        fleet.doubt = reading.doubt or store.doubt_all(NODE)
        if not fleet.size and store.settings.scope != "complete":
            fleet.doubt = f"no Node of ResourceFlavor {flavor.name} is in the inputs"
        return fleet

    def _usable(self, node: Node) -> Answer:
        if node.ready is None and self._model.store.settings.scope != "complete":
            return Unknown(f"the inputs do not say whether Node {node.name} is ready")
        return bool(node.ready) and not node.cordoned

    @cached_property
    def _nodes(self) -> list[Node]:
        return [parse_node(manifest) for manifest in self._model.store.of_kind(NODE)]

    @cached_property
    def _bound_pods(self) -> dict[str, Counter[str]]:
        """By Node, what the running Pods take that Kueue did not place."""
        taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for pod in self._model.store.of_kind(POD):
            node = text_at(pod.spec, "nodeName")
            ended = text_at(pod.data, "status", "phase") in ("Succeeded", "Failed")
            placed = any(key.startswith("kueue.x-k8s.io/podset-") for key in pod.annotations)
            if node and not ended and not placed:
                taken[node].update(footprint(parse_template(pod.data, ()), Reading(hopeful=True)))
        return taken
