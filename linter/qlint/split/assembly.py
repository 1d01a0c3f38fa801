"""Turns a group into a cluster: adds what exists elsewhere, and says what its absences prove."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.inputs import Skipped
from qlint.core.manifests import Manifest, Ref
from qlint.core.options import Options
from qlint.core.settings import Settings
from qlint.split.context import Context
from qlint.split.coverage import InputCoverage
from qlint.split.definitions import GENERAL_SUPPORT, all_agree, rivalry
from qlint.split.groups import Group
from qlint.split.places import Place, is_rendered
from qlint.split.runtime import runtime_manifests


class Assembly:
    def __init__(
        self,
        settings: Settings,
        options: Options,
        context: Context,
        leaves: Mapping[Manifest, Place],
        *,
        guessed: bool,
    ) -> None:
        """`guessed` says that qlint, and not the user, took these files for one cluster."""
        self._settings = settings
        self._runtime_objects = options.runtime_objects
        self._context = context
        self._leaves = leaves
        self._guessed = guessed

    def cluster(self, group: Group, skipped: Sequence[Skipped]) -> Cluster:
        folders = {manifest: self._leaves[manifest][:-1] for manifest in group.members}
        left_out = self._settle_copies(folders) if self._guessed else {}
        for manifest in group.borrowed:
            folders[replace(manifest, context=True, borrowed=True)] = self._leaves[manifest][:-1]
        own = sorted(folders, key=lambda manifest: manifest.order)
        context, overridden, disputed = self._context.beside(own)
        manifests = [*context, *own]
        manifests[:0] = runtime_manifests(manifests, self._runtime_objects)
        coverage = InputCoverage(
            self._settings.scope,
            manifests,
            folders=folders,
            left_out={**disputed, **left_out, **group.left_out},
            skipped=skipped,
            runtime_objects=self._runtime_objects,
        )
        return Cluster(group.name, manifests, self._settings, coverage, overridden, disputed=group.left_out)

    def _settle_copies(self, members: dict[Manifest, Place]) -> dict[Ref, str]:
        """Files may repeat a Namespace, or give two jobs one name. Returns what had to be left out."""
        firsts: dict[Ref, Manifest] = {}
        later: dict[Ref, list[Manifest]] = defaultdict(list)
        for manifest in members:
            first = firsts.setdefault(manifest.ref, manifest)
            if first is not manifest and self._are_alternatives(self._leaves[first], self._leaves[manifest]):
                later[manifest.ref].append(manifest)
        left_out = {}
        for ref, copies in later.items():
            for copy in copies:
                folder = members.pop(copy)
                if ref.kind not in GENERAL_SUPPORT:
                    members[replace(copy, ref=ref._replace(serial=copy.order + 1))] = folder
            if ref.kind in GENERAL_SUPPORT and not all_agree([firsts[ref], *copies]):
                del members[firsts[ref]]
                left_out[ref] = rivalry(ref, (each.origin.file for each in (firsts[ref], *copies)))
        return left_out

    def _are_alternatives(self, one: Place, other: Place) -> bool:
        """If not, the later definition replaces the earlier."""
        both_roots = is_rendered(one) and is_rendered(other)
        return one != other and (both_roots or self._settings.scope != "complete")
