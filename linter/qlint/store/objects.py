"""What the API server holds once everything has been applied."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Protocol

from qlint.core.cluster import Cluster
from qlint.core.documents import Data
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Refusal
from qlint.core.unknown import Unknown


class Store:
    """A stored manifest has passed its schema, but any scalar of it may still be a placeholder."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.settings = cluster.settings
        self.refusals: dict[Manifest, tuple[Refusal, ...]] = {}
        """An object whose refusals are all in doubt is here, and stored or unsettled as well."""
        self.unsettled: dict[Manifest, Unknown] = {}
        """Neither stored nor refused, as when a placeholder stands for a whole block."""
        self.replaced: list[tuple[Manifest, Manifest]] = []
        """Each earlier definition, with the one that replaced it."""
        self.nameless: list[Manifest] = []
        """They get a finding and no verdict."""
        self.parsed: dict[Manifest, object] = {}
        """What a webhook has made of a workload, so that its model need not do so again."""
        self._by_kind: dict[Kind, dict[Ref, Manifest]] = defaultdict(dict)
        self._refused: dict[Ref, Manifest] = {}
        self._unsettled_refs: dict[Ref, Unknown] = {}

    def get(self, ref: Ref) -> Manifest | None:
        return self._by_kind[ref.kind].get(ref)

    def of_kind(self, kind: Kind) -> Collection[Manifest]:
        """In the order in which they were first stored."""
        return self._by_kind[kind].values()

    def stored(self) -> list[Manifest]:
        return [manifest for objects in self._by_kind.values() for manifest in objects.values()]

    def refusals_of(self, ref: Ref) -> tuple[Refusal, ...]:
        """Why a declared object is absent. What needs it carries these as its own causes."""
        refused = self._refused.get(ref)
        return self.refusals[refused] if refused and not self.get(ref) else ()

    def doubt(self, ref: Ref) -> str | None:
        """Why an object that is not stored may exist all the same."""
        if (unknown := self._unsettled_refs.get(ref)) is not None:
            return f"{ref.title} is not settled: {unknown.reason}"
        return None if ref in self._refused else self.cluster.coverage.doubt(ref)

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        """Why there may be more objects of a kind than are stored."""
        for ref in self._unsettled_refs:
            if ref.kind == kind and namespace in ("", ref.namespace):
                return self.doubt(ref)
        return self.cluster.coverage.doubt_all(kind, namespace)

    def add(self, manifest: Manifest) -> None:
        if earlier := self.get(manifest.ref):
            self.replaced.append((earlier, manifest))
        self._by_kind[manifest.ref.kind][manifest.ref] = manifest

    def refuse(self, manifest: Manifest, refusals: tuple[Refusal, ...]) -> None:
        self.refusals[manifest] = refusals
        self._refused[manifest.ref] = manifest

    def unsettle(self, manifest: Manifest, unknown: Unknown) -> None:
        self.unsettled[manifest] = self._unsettled_refs[manifest.ref] = unknown


class Webhook(Protocol):
    """A scheduler's part in storing an object. Workloads come last, so `store` has the queues by then."""

    def repair(self, manifest: Manifest, store: Store) -> Data | None:
        """For an object that fails its schema: a copy as the mutating webhook leaves it, if that differs."""

    def validate(self, manifest: Manifest, store: Store) -> Iterable[Refusal]:
        """For an object that passes its schema."""
