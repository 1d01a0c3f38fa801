"""A run on a part of a project must not call missing what the rest of the project defines."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.cluster import Cluster, Coverage
from qlint.core.kinds import CLUSTER_QUEUE, COHORT, Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.options import Options
from qlint.read.files import FileSource
from qlint.read.outside import manifests_outside, projects_around
from qlint.split.references import parent_of


class Surroundings:
    """The rest of the project. It is read only when an absence is about to be blamed."""

    def __init__(
        self, source: FileSource, options: Options, clusters_in: Callable[[Sequence[str]], Sequence[Cluster]]
    ) -> None:
        self._source = source
        self._options = options
        self._clusters_in = clusters_in
        self._projects = projects_around(options.paths)
        self._unseen: dict[Cluster, dict[Ref, Manifest]] = {}

    def informed(self, cluster: Cluster) -> Cluster:
        if not self._projects or cluster.settings.scope != "auto":
            return cluster
        return replace(cluster, coverage=_InPart(cluster, self))

    def doubt(self, cluster: Cluster, ref: Ref) -> str | None:
        if ref.name.encode(errors="replace") not in self._contents:
            return None
        if cluster not in self._unseen:
            self._unseen[cluster] = self._rest_of(cluster)
        other = self._unseen[cluster].get(ref)
        if other is None:
            return None
        verb = "is" if other.ref == ref else "has a member"
        return (
            f"{ref.title} {verb} in {os.path.relpath(other.origin.file)}, outside the paths that were checked"
        )

    @cached_property
    def _contents(self) -> bytes:
        return b"\n".join(manifests_outside(self._source, self._projects, self._options))

    @cached_property
    def _clusters(self) -> list[tuple[Cluster, set[str]]]:
        return [(cluster, _own_files(cluster)) for cluster in self._clusters_in(self._projects)]

    def _rest_of(self, cluster: Cluster) -> dict[Ref, Manifest]:
        """What a run on the whole project puts beside these objects, by its name and by its cohort's."""
        seen = {manifest.ref for manifest in cluster.manifests}
        # A base serves several overlays, and what one of them adds is not in the others.
        files = _own_files(cluster)
        wholes = [whole for whole, its_files in self._clusters if not files.isdisjoint(its_files)]
        wholes = [whole for whole in wholes if _is_namesake(whole, cluster)] or wholes
        rest: dict[Ref, Manifest] = {}
        for manifest in (each for whole in wholes for each in whole.manifests if each.ref not in seen):
            rest[manifest.ref] = manifest
            if (parent := parent_of(manifest)) and parent.kind == COHORT:
                rest.setdefault(parent, manifest)
        return rest


class _InPart(Struct, frozen=True):
    cluster: Cluster
    surroundings: Surroundings

    @property
    def _coverage(self) -> Coverage:
        return self.cluster.coverage

    def doubt(self, ref: Ref) -> str | None:
        return self._coverage.doubt(ref) or self.surroundings.doubt(self.cluster, ref)

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        return self._coverage.doubt_all(kind, namespace) or (
            self._cohort_doubt() if kind == CLUSTER_QUEUE else None
        )

    def dispute(self, kind: Kind, namespace: str = "") -> str | None:
        return self._coverage.dispute(kind, namespace)

    def _cohort_doubt(self) -> str | None:
        parents = dict.fromkeys(filter(None, map(parent_of, self.cluster.manifests)))
        doubts = (self.surroundings.doubt(self.cluster, ref) for ref in parents if ref.kind == COHORT)
        return next(filter(None, doubts), None)


def _own_files(cluster: Cluster) -> set[str]:
    files = {manifest.origin.file for manifest in cluster.manifests if not manifest.context}
    return set(map(os.path.abspath, files))


def _is_namesake(one: Cluster, other: Cluster) -> bool:
    return os.path.abspath(one.name) == os.path.abspath(other.name)
