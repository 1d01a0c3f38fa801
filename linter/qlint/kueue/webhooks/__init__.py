"""Kueue's part in storing an object: the CEL rules of its CRDs, and its two webhooks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.documents import Data
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.core.wording import listed
from qlint.kueue.installation import Installation
from qlint.kueue.jobs.trainjob import RUNTIME_KINDS, runtime_refusals
from qlint.kueue.management import read_job
from qlint.kueue.webhooks import flavors, jobs, mutation, openshift, queues, workloads
from qlint.store.concerns import concerns_queues
from qlint.store.objects import Store
from qlint.store.refusals import UnservedVersion

_CHECKS: Mapping[kinds.Kind, Callable[[Manifest, Installation], Iterable[Refusal]]] = {
    kinds.CLUSTER_QUEUE: queues.cluster_queue_refusals,
    kinds.COHORT: queues.cohort_refusals,
    kinds.MULTIKUEUE_CLUSTER: queues.multikueue_cluster_refusals,
    kinds.MULTIKUEUE_CONFIG: queues.multikueue_config_refusals,
    kinds.RESOURCE_FLAVOR: flavors.flavor_refusals,
    kinds.TOPOLOGY: flavors.topology_refusals,
    kinds.KUEUE_WORKLOAD: workloads.workload_refusals,
}


class Webhooks:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    def repair(self, manifest: Manifest, store: Store) -> Data | None:
        return mutation.rewritten(manifest, store, self._installation)

    def validate(self, manifest: Manifest, store: Store) -> list[Refusal]:
        refusals = list(_refusals(manifest, store, self._installation))
        if refusals and self._installation.other_releases:
            return self._weighed(refusals, manifest, store)
        return refusals

    def _weighed(self, refusals: list[Refusal], manifest: Manifest, store: Store) -> list[Refusal]:
        """A refusal is in doubt where another release that the cluster may run lets the same thing pass."""
        elsewhere = {
            other.release: {(type(refusal), refusal.path) for refusal in _refusals(manifest, store, other)}
            for other in self._alternatives
        }
        weighed = []
        for refusal in refusals:
            lenient = [
                release for release, found in elsewhere.items() if (type(refusal), refusal.path) not in found
            ]
            if lenient and not refusal.doubt:
                span = f"{lenient[-1]} to {lenient[0]}" if len(lenient) > 1 else lenient[0]
                doubt = f"Kueue {span} would accept this, and --kueue-version is not set"
                refusal = replace(refusal, doubt=doubt)
            weighed.append(refusal)
        return weighed

    @cached_property
    def _alternatives(self) -> list[Installation]:
        """A job that is written for Kueue says that its integration is on, in whichever release."""
        assumed = self._installation
        frameworks = assumed.configuration.frameworks or tuple(assumed.release.default_frameworks)
        configuration = replace(assumed.configuration, frameworks=frameworks)
        return [
            replace(assumed, release=other, configuration=configuration) for other in assumed.other_releases
        ]


def _refusals(manifest: Manifest, store: Store, installation: Installation) -> Iterator[Refusal]:
    kind = manifest.ref.kind
    if kind.group == kinds.KUEUE:
        yield from _unserved(manifest, installation)
        if check := _CHECKS.get(kind):
            yield from check(manifest, installation)
        return
    job = read_job(manifest, store, installation)
    by_crd = (
        runtime_refusals(manifest)
        if kind in RUNTIME_KINDS
        else job.kind.crd_refusals(manifest)
        if job
        else ()
    )
    for refusal in by_crd:
        if concerns_queues(manifest, store):
            yield refusal
    if job and not job.root:
        yield from jobs.job_refusals(job)
    if installation.openshift_ai:
        yield from openshift.label_refusals(manifest, store, installation)


def _unserved(manifest: Manifest, installation: Installation) -> Iterator[Refusal]:
    release, kind = installation.release, manifest.ref.kind.name
    served = release.served_versions(kind)
    if manifest.version not in served:
        yield UnservedVersion(
            subject=manifest,
            path=("apiVersion",),
            detail=f"Kueue {release} serves {kind} as {listed(served, 'or')}, not as {manifest.version}",
            served=tuple(f"{kinds.KUEUE}/{version}" for version in served),
        )
