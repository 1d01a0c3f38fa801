"""Which clusters a run is about."""

import os
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.errors import QlintError
from qlint.core.nearest import nearest
from qlint.core.options import NamedCluster, Options
from qlint.split.places import contains, path_of, place_of

_Named = TypeVar("_Named", Cluster, NamedCluster)


def chosen(clusters: Sequence[_Named], wanted: Sequence[str], *, must_exist: bool = True) -> list[_Named]:
    """The clusters that `--cluster` selects. A path may be spelt as a shell completes it."""
    known = [cluster.name for cluster in clusters]
    names = {name if name in known else path_of(place_of(name)) for name in wanted}
    if must_exist and (unknown := min(names.difference(known), default=None)):
        meant = nearest(unknown, known)
        hint = f" Did you mean {meant}?" if meant else ""
        listing = "".join(f"\n  {each}" for each in known) or " none"
        raise QlintError(f"there is no cluster named {unknown}.{hint} The clusters are:{listing}")
    return [cluster for cluster in clusters if not wanted or cluster.name in names]


def configured_clusters(options: Options) -> list[NamedCluster]:
    """A path selects the configured clusters that it overlaps. One that overlaps none is added to each."""
    clusters = chosen(options.clusters, options.only_clusters)
    extra = tuple(path for path in options.paths if not any(_overlaps(path, each) for each in clusters))
    touched = [cluster for cluster in clusters if any(_overlaps(path, cluster) for path in options.paths)]
    return [replace(cluster, paths=cluster.paths + extra) for cluster in touched or clusters]


def _overlaps(path: str, cluster: NamedCluster) -> bool:
    if path == "-" or not os.path.lexists(path):
        return False
    given, *own = (place_of(os.path.abspath(each).replace(os.sep, "/")) for each in (path, *cluster.paths))
    return any(contains(given, place) or contains(place, given) for place in own)
