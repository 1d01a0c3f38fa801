"""One graph a cluster, of all that is declared and all that is named. Edges point at what is needed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple

from qlint.core.kinds import Kind
from qlint.core.manifests import Ref

if TYPE_CHECKING:
    import networkx as nx

Relation = Literal["parent", "queue", "group", "flavor", "check", "topology", "template", "allows", "pod-set"]

POD_SET = Kind("qlint", "PodSet")


class Edge(NamedTuple):
    source: Ref
    target: Ref
    relation: Relation


def pod_set_node(workload: Ref, name: str) -> Ref:
    return Ref(POD_SET, f"{workload.kind.name}/{workload.name}/{name}", workload.namespace, workload.serial)


def closure(start: Iterable[Ref], neighbours: Callable[[Ref], Iterable[Ref]], most: float = inf) -> set[Ref]:
    """`start` and all that it leads to. The walk ends early once it has found more than `most`."""
    found = set(start)
    pending = list(found)
    while pending and len(found) <= most:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


class Graph:
    """A dangling reference is an edge to a node that is not declared. No method recurses.

    Questions about the whole graph go to `network`. Importing NetworkX takes a third of a small run, so
    the way from a node to its neighbours, which is all that a sound cluster needs, is looked up here.
    """

    def __init__(
        self,
        declared: Iterable[Ref],
        edges: Iterable[Edge],
        pod_set_edges: Callable[[], Iterable[Edge]] = tuple,
    ) -> None:
        self._declared = frozenset(declared)
        self._edges = list(edges)
        self._pod_set_edges = pod_set_edges
        self._parents = {source: target for source, target, relation in self._edges if relation == "parent"}

    @cached_property
    def network(self) -> "nx.DiGraph[Ref]":
        import networkx as nx

        network: nx.DiGraph[Ref] = nx.DiGraph()
        for source, target, relation in chain(self._edges, self._pod_set_edges()):
            network.add_edge(source, target, relation=relation)
        return network

    def is_declared(self, node: Ref) -> bool:
        """Refused objects are declared too."""
        return node in self._declared

    def nodes(self) -> Iterable[Ref]:
        """Those with an edge, in the order of their first."""
        return self.network.nodes

    def needs(self, node: Ref) -> Mapping[Ref, Relation]:
        return self._neighbours[0].get(node, {})

    def needed_by(self, node: Ref) -> Mapping[Ref, Relation]:
        return self._neighbours[1].get(node, {})

    def targets(self, node: Ref, relation: Relation) -> list[Ref]:
        return [other for other, how in self.needs(node).items() if how == relation]

    def sources(self, node: Ref, relation: Relation) -> list[Ref]:
        return [other for other, how in self.needed_by(node).items() if how == relation]

    def parent(self, node: Ref) -> Ref | None:
        return self._parents.get(node)

    def children(self, node: Ref) -> list[Ref]:
        """The list is shared: never change it."""
        return self._children.get(node, [])

    def ancestors(self, node: Ref) -> Iterator[Ref]:
        """From the parent upwards. On a ring, once around."""
        seen = {node}
        while (above := self._parents.get(node)) is not None and above not in seen:
            seen.add(above)
            yield above
            node = above

    def ring_above(self, node: Ref) -> tuple[Ref, ...] | None:
        """The ring of parents that `node` is on or hangs from, each member followed by its parent."""
        return self._rings.get(node)

    def top_down(self) -> Iterable[Ref]:
        """Every node of a parent chain that ends, each after its parent."""
        return self._top_down

    def dependents(self, node: Ref) -> set[Ref]:
        """All that needs `node`, directly or not: what its loss would break."""
        import networkx as nx

        return nx.ancestors(self.network, node) if node in self.network else set()

    @cached_property
    def _neighbours(self) -> tuple[dict[Ref, dict[Ref, Relation]], ...]:
        forwards: dict[Ref, dict[Ref, Relation]] = defaultdict(dict)
        backwards: dict[Ref, dict[Ref, Relation]] = defaultdict(dict)
        for source, target, relation in self._edges:
            forwards[source][target] = backwards[target][source] = relation
        return forwards, backwards

    @cached_property
    def _children(self) -> dict[Ref, list[Ref]]:
        children = defaultdict(list)
        for child, parent in self._parents.items():
            children[parent].append(child)
        return children

    @cached_property
    def _top_down(self) -> list[Ref]:
        nodes = [node for node in self._children if node not in self._parents]
        for node in nodes:
            nodes += self.children(node)
        return nodes

    @cached_property
    def _rings(self) -> dict[Ref, tuple[Ref, ...]]:
        rootless = self._parents.keys() - self._top_down
        if not rootless:
            return {}
        import networkx as nx

        upwards = self.network.edge_subgraph((node, self._parents[node]) for node in rootless).copy()
        rings: dict[Ref, tuple[Ref, ...]] = {}
        for members in nx.strongly_connected_components(upwards):
            first = min(members)
            if len(members) > 1 or self._parents[first] == first:
                ring = (first, *self.ancestors(first))
                rings |= dict.fromkeys({first} | nx.ancestors(upwards, first), ring)
        return rings
