"""Queues that name something which does not exist."""

from collections.abc import Iterator

from qlint.kueue.causes import ClusterQueueMissing, FlavorMissing, TopologyMissing
from qlint.plugin import Analysis, Problem, rule
from qlint_rules.kueue._dangling import absent, dangling_problem, missing
from qlint_rules.kueue._samples import (
    QUEUES,
    TOPOLOGY,
    TOPOLOGY_FLAVOR,
    cluster_queue,
    documents,
    flavor,
    local_queue,
)


@rule(
    name="flavor-missing",
    severity="error",
    summary="A ClusterQueue names a ResourceFlavor that does not exist.",
    why="""The API server stores the queue, and Kueue marks it inactive (`FlavorNotFound`). One missing
flavor stops the whole queue, also for workloads that would use another flavor.

Correct the name, or add the ResourceFlavor. If it is kept in another repository, pass that with `--context`.
""",
    failing=documents(flavor("standard-flavor"), cluster_queue()),
    passing=documents(flavor(), cluster_queue()),
)
def flavor_missing(analysis: Analysis) -> Iterator[Problem]:
    for gap in missing(analysis, FlavorMissing):
        yield dangling_problem(
            gap,
            f"{gap.subject.ref.title} names ResourceFlavor {gap.target.name}, which {absent(gap)}",
            ["one missing flavor makes the whole queue inactive"],
        )


@rule(
    name="topology-missing",
    severity="error",
    summary="A ResourceFlavor that a queue uses names a Topology that does not exist.",
    why="""Every ClusterQueue that lists the flavor is inactive (`TopologyNotFound`), also for workloads that
would use another flavor. Correct `topologyName`, or add the Topology.
""",
    failing=documents(TOPOLOGY_FLAVOR, cluster_queue()),
    passing=documents(TOPOLOGY, TOPOLOGY_FLAVOR, cluster_queue()),
)
def topology_missing(analysis: Analysis) -> Iterator[Problem]:
    for gap in missing(analysis, TopologyMissing):
        yield dangling_problem(
            gap,
            f"{gap.subject.ref.title} names Topology {gap.target.name}, which {absent(gap)}",
            ["every ClusterQueue that lists the flavor is inactive without it"],
        )


@rule(
    name="cluster-queue-missing",
    severity="error",
    summary="A LocalQueue points to a ClusterQueue that does not exist.",
    why="""The LocalQueue is stored and inactive (`ClusterQueueDoesNotExist`), and every job sent to it stays
suspended. Correct `spec.clusterQueue`, or add the ClusterQueue.

The field cannot be changed on a live LocalQueue: delete that, and create it again.
""",
    failing=documents(flavor(), cluster_queue(), local_queue("reserach")),
    passing=QUEUES,
)
def cluster_queue_missing(analysis: Analysis) -> Iterator[Problem]:
    for gap in missing(analysis, ClusterQueueMissing):
        name = gap.target.name
        fault = f"points to ClusterQueue {name}, which {absent(gap)}" if name else "names no ClusterQueue"
        yield dangling_problem(
            gap, f"{gap.subject.ref.title} {fault}", ["jobs sent to a LocalQueue without one stay suspended"]
        )
