"""An object that a change deletes is known to be absent, however little of its kind is left."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.cluster import Cluster, Coverage
from qlint.core.inputs import Inputs
from qlint.core.kinds import CLUSTER_QUEUE, COHORT, Kind
from qlint.core.manifests import Ref


class _AfterDeleting(Struct, frozen=True):
    coverage: Coverage
    deleted: frozenset[Ref]

    def doubt(self, ref: Ref) -> str | None:
        # A cohort that is left with one member has lost the others, and does not keep them elsewhere.
        thinned = ref.kind == COHORT and any(gone.kind in (CLUSTER_QUEUE, COHORT) for gone in self.deleted)
        return None if thinned or ref in self.deleted else self.coverage.doubt(ref)

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        return self.coverage.doubt_all(kind, namespace)

    def dispute(self, kind: Kind, namespace: str = "") -> str | None:
        return self.coverage.dispute(kind, namespace)


def with_deletions(clusters: Sequence[Cluster], inputs: Inputs, earlier: Sequence[Cluster]) -> list[Cluster]:
    """`clusters`, each sure of the absence of what its own objects had beside them in `earlier`."""
    present = {manifest.ref for cluster in clusters for manifest in cluster.manifests}
    moved = {ref for ref, _ in _written(clusters) - _written(earlier)}
    namesakes = {cluster.name: cluster for cluster in clusters}
    # An object in a file that no longer parses or renders is not deleted.
    unread = tuple(skipped.path for skipped in inputs.skipped)
    losses = []
    for old in earlier:
        # A cluster that keeps its name can lose an object that the others still have.
        new = namesakes.get(old.name)
        kept = moved.union(manifest.ref for manifest in new.manifests) if new else present
        gone = [each for each in old.manifests if each.ref not in kept]
        if deleted := {each.ref for each in gone if not each.origin.file.startswith(unread)}:
            losses.append(({manifest.origin.file for manifest in old.manifests}, deleted))

    def informed(cluster: Cluster) -> Cluster:
        files = {manifest.origin.file for manifest in cluster.manifests}
        deleted = frozenset(ref for old_files, refs in losses if old_files & files for ref in refs)
        if not deleted or cluster.settings.scope != "auto":
            return cluster
        return replace(cluster, coverage=_AfterDeleting(cluster.coverage, deleted))

    return list(map(informed, clusters)) if losses else list(clusters)


def _written(clusters: Sequence[Cluster]) -> set[tuple[Ref, str]]:
    return {(manifest.ref, manifest.origin.file) for cluster in clusters for manifest in cluster.manifests}
