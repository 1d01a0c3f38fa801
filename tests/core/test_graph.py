from qlint.core.kinds import COHORT
from qlint.core.manifests import Ref
from qlint.graph import Edge, Graph
from tests.support import analyse_text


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
    assert list(graph.top_down()) == [cohort("root"), cohort("free")]


def test_a_chain_of_five_thousand_is_just_a_chain():
    graph = graph_of({level + 1: level for level in range(5000)})

    assert len(list(graph.ancestors(cohort(5000)))) == 5000
    assert list(graph.top_down()) == [cohort(level) for level in range(5001)]


def test_one_graph_holds_all_three_schedulers(sound):
    files = {str(path.relative_to(sound)): path.read_bytes() for path in sound.rglob("*.yaml")}
    network = analyse_text(files).graph.network

    assert {
        (str(source), relation, str(target)) for source, target, relation in network.edges(data="relation")
    } >= {
        ("RayCluster/vision/segment", "queue", "LocalQueue/vision/training"),
        ("LocalQueue/vision/training", "queue", "ClusterQueue/vision"),
        ("ClusterQueue/vision", "flavor", "ResourceFlavor/h100-nodes"),
        ("ClusterQueue/vision", "parent", "Cohort/research"),
        ("PodSet/vision/RayCluster/segment/trainers", "flavor", "ResourceFlavor/h100-nodes"),
        ("NamespaceQueue/weather/nightly", "parent", "Queue/simulation"),
        ("Queue/simulation", "allows", "Namespace/weather"),
        ("Job/robotics/rollouts", "group", "PodGroup/robotics/rollouts"),
    }
