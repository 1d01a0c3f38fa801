"""How Volcano is installed in a cluster."""

from msgspec import Struct

from qlint.core.cluster import Cluster


class Installation(Struct, frozen=True, kw_only=True):
    queue_depth: int = 5


def read_installation(cluster: Cluster) -> Installation:
    return Installation(queue_depth=cluster.settings.volcano_queue_depth or 5)
