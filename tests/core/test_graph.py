from qlint.core.kinds import COHORT
from qlint.core.manifests import Ref
from qlint.graph import Edge, Graph


def cohort(name):
    return Ref(COHORT, str(name))


def graph_of(parents):
    edges = [Edge(cohort(child), cohort(parent), "parent") for child, parent in parents.items()]
    return Graph(map(cohort, parents), edges)


def test_a_dangling_reference_is_an_edge_to_an_undeclared_node():
    graph = graph_of({"a": "missing"})

    assert graph.parent(cohort("a")) == cohort("missing")
    assert not graph.is_declared(cohort("missing"))
    assert graph.dependents(cohort("missing")) == {cohort("a")}


def test_a_ring_is_found_from_everything_below_it():
    graph = graph_of({"b": "c", "c": "a", "a": "b", "leaf": "c", "self": "self", "free": "root"})

    assert graph.ring_above(cohort("leaf")) == tuple(map(cohort, "abc"))
    assert graph.ring_above(cohort("self")) == (cohort("self"),)
    assert graph.ring_above(cohort("free")) is None
    assert (graph.depth(cohort("leaf")), graph.depth(cohort("free"))) == (None, 1)


def test_a_chain_of_five_thousand_is_just_a_chain():
    graph = graph_of({level + 1: level for level in range(5000)})

    assert graph.depth(cohort(5000)) == 5000
    assert list(graph.top_down()) == [cohort(level) for level in range(5001)]
