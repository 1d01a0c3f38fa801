"""One graph a cluster, of all that is declared and all that is named. Edges point at what is needed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import networkx as nx

from qlint.core.kinds import Kind
from qlint.core.manifests import Ref

Relation = Literal["parent", "queue", "group", "flavor", "check", "topology", "template", "allows", "pod-set"]

POD_SET = Kind("qlint", "PodSet")


class Edge(NamedTuple):
    source: Ref
    target: Ref
    relation: Relation


def pod_set_node(workload: Ref, name: str) -> Ref:
    return Ref(POD_SET, f"{workload.kind.name}/{workload.name}/{name}", workload.namespace, workload.serial)


class Graph:
    """A dangling reference is an edge to a node that is not declared. No method recurses."""

    def __init__(self, declared: Iterable[Ref], edges: Iterable[Edge]) -> None:
        self._declared = frozenset(declared)
        self._parents: dict[Ref, Ref] = {}
        self.network: nx.DiGraph[Ref] = nx.DiGraph()
        for source, target, relation in edges:
            self.network.add_edge(source, target, relation=relation)
            if relation == "parent":
                self._parents[source] = target

    def is_declared(self, node: Ref) -> bool:
        """Refused objects are declared too."""
        return node in self._declared

    def nodes(self) -> Iterable[Ref]:
        """Those with an edge, in the order of their first."""
        return self.network.nodes

    def targets(self, node: Ref, relation: Relation) -> list[Ref]:
        edges = self.network.succ.get(node, {})
        return [other for other, edge in edges.items() if edge["relation"] == relation]

    def sources(self, node: Ref, relation: Relation) -> list[Ref]:
        edges = self.network.pred.get(node, {})
        return [other for other, edge in edges.items() if edge["relation"] == relation]

    def parent(self, node: Ref) -> Ref | None:
        return self._parents.get(node)

    def children(self, node: Ref) -> list[Ref]:
        return self.sources(node, "parent")

    def count_children(self, node: Ref) -> int:
        return self._child_counts[node]

    @cached_property
    def _child_counts(self) -> Counter[Ref]:
        return Counter(self._parents.values())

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
        return self._depths.keys()

    def depth(self, node: Ref) -> int | None:
        """How many ancestors it has, or `None` below a ring."""
        return self._depths.get(node, None if node in self._parents else 0)

    def dependents(self, node: Ref) -> set[Ref]:
        """All that needs `node`, directly or not: what its loss would break."""
        return nx.ancestors(self.network, node) if node in self.network else set()

    @cached_property
    def _hierarchy(self) -> "nx.DiGraph[Ref]":
        """The parent edges alone, pointing down."""
        return nx.DiGraph((parent, child) for child, parent in self._parents.items())

    @cached_property
    def _depths(self) -> dict[Ref, int]:
        roots = [node for node in self._hierarchy if node not in self._parents]
        layers = nx.bfs_layers(self._hierarchy, roots)
        return {node: depth for depth, layer in enumerate(layers) for node in layer}

    @cached_property
    def _rings(self) -> dict[Ref, tuple[Ref, ...]]:
        rootless = self._hierarchy.subgraph(self._parents.keys() - self._depths.keys()).copy()
        rings: dict[Ref, tuple[Ref, ...]] = {}
        for members in nx.strongly_connected_components(rootless):
            first = min(members)
            if len(members) > 1 or self._parents[first] == first:
                ring = (first, *self.ancestors(first))
                rings |= dict.fromkeys({first} | nx.descendants(rootless, first), ring)
        return rings
