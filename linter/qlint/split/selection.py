"""Which clusters a run is about."""

import os
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from qlint.core.errors import QlintError
from qlint.core.nearest import nearest
from qlint.core.options import NamedCluster, Options
from qlint.split.places import contains, path_of, place_of


def chosen_names(wanted: Sequence[str], known: Collection[str]) -> set[str]:
    """The clusters that `--cluster` selects. A path may be spelt as a shell completes it."""
    chosen = {name if name in known else path_of(place_of(name)) for name in wanted}
    for name in sorted(chosen.difference(known)):
        meant = nearest(name, known)
        hint = f" Did you mean {meant}?" if meant else ""
        listing = "".join(f"\n  {each}" for each in known)
        raise QlintError(f"there is no cluster named {name}.{hint} The clusters are:{listing}")
    return chosen


def configured_clusters(options: Options) -> list[NamedCluster]:
    """A path selects the configured clusters that it overlaps. One that overlaps none is added to each."""
    clusters = list(options.clusters)
    if options.only_clusters:
        wanted = chosen_names(options.only_clusters, [cluster.name for cluster in clusters])
        clusters = [cluster for cluster in clusters if cluster.name in wanted]
    extra = tuple(path for path in options.paths if not any(_overlaps(path, each) for each in clusters))
    touched = [cluster for cluster in clusters if any(_overlaps(path, cluster) for path in options.paths)]
    return [replace(cluster, paths=cluster.paths + extra) for cluster in touched or clusters]


def _overlaps(path: str, cluster: NamedCluster) -> bool:
    if path == "-" or not os.path.lexists(path):
        return False
    given, *own = (place_of(os.path.abspath(each).replace(os.sep, "/")) for each in (path, *cluster.paths))
    return any(contains(given, place) or contains(place, given) for place in own)
