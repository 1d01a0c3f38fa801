"""What the API server refuses of gangs, by its release and gates. It has the shape of a webhook."""

from collections.abc import Iterator

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath, dotted
from qlint.core.fields import map_at, text_at
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.core.wording import listed
from qlint.gangs.installation import Installation
from qlint.gangs.pod_specs import pod_specs
from qlint.gangs.templates import COMPOSITES, templates_of
from qlint.gangs.validation import group_faults, job_scheduling_faults, membership_faults, workload_faults
from qlint.kube.controllers import TEMPLATE_PATHS
from qlint.kube.priorities import HIGHEST_USER_PRIORITY, PriorityClasses
from qlint.store.objects import Store
from qlint.store.pod_admission import priority_refusals
from qlint.store.refusals import UnknownField, UnservedVersion, invalid_value
from qlint_schemas.releases.kubernetes import RELEASES, Feature

_POD_FIELDS = frozenset(field for release in RELEASES for field in release.pod_fields)
_UNCONFIRMED = "the API server either refuses such a field or drops it, and which was not confirmed"


class Webhooks:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._priorities: PriorityClasses | None = None

    def repair(self, manifest: Manifest, store: Store) -> Data | None:
        return None

    def validate(self, manifest: Manifest, store: Store) -> Iterator[Refusal]:
        kind = manifest.ref.kind
        if kind in TEMPLATE_PATHS:
            yield from self._workload_refusals(manifest)
        elif kind in kinds.GANG_KINDS:
            unserved = self._unserved(manifest)
            if unserved:
                yield unserved
            if not unserved or unserved.doubt:
                yield from self._gang_refusals(manifest, store)

    def _unserved(self, manifest: Manifest) -> Refusal | None:
        installation, kind = self._installation, manifest.ref.kind
        release = installation.release
        versions = release.versions.get(kind.name, ())
        if manifest.version in versions:
            gate = installation.closed_gate("parents" if kind == kinds.COMPOSITE_POD_GROUP else "groups")
            detail = f"{kind.name} is not served while the {gate} gate is off"
            return UnservedVersion(subject=manifest, path=("kind",), detail=detail) if gate else None
        other = next(each for each in RELEASES if manifest.version in each.versions.get(kind.name, ()))
        offer = f"serves {kind.name} as {listed(versions, 'or')}" if versions else f"has no {kind.name}"
        return UnservedVersion(
            subject=manifest,
            path=("apiVersion",),
            detail=f"{manifest.version} belongs to Kubernetes {other.name}, and {release.name} {offer}",
            served=tuple(f"{kind.group}/{version}" for version in versions),
            doubt=installation.doubt,
        )

    def _gang_refusals(self, manifest: Manifest, store: Store) -> Iterator[Refusal]:
        if manifest.ref.kind == kinds.GANG_WORKLOAD:
            faults = workload_faults(manifest)
            holders = [(template.path, template.data) for template in templates_of(manifest)]
            yield from self._gated(manifest, ("spec",), manifest.spec, COMPOSITES, "parents")
        else:
            faults = group_faults(manifest.spec, parents=self._installation.has("parents"))
            holders = [(("spec",), manifest.spec)]
            if self._installation.has("priority"):
                yield from self._priority_refusals(manifest, store)
        yield from (invalid_value(manifest, fault) for fault in faults)
        for path, holder in holders:
            yield from self._gated(manifest, path, holder, "preemptionPolicy", "preemption")

    def _gated(
        self, subject: Manifest, path: KeyPath, holder: Data, field: str, feature: Feature
    ) -> Iterator[Refusal]:
        if field in holder and (gate := self._installation.closed_gate(feature)):
            detail = f"{dotted((*path, field))} needs the {gate} gate, which is off"
            yield Refusal(subject=subject, path=(*path, field), detail=detail, doubt=_UNCONFIRMED)

    def _priority_refusals(self, group: Manifest, store: Store) -> Iterator[Refusal]:
        # Groups are stored with the workloads, so every PriorityClass is there by now.
        self._priorities = self._priorities or PriorityClasses(store.of_kind(kinds.PRIORITY_CLASS))
        with_policy = self._installation.has("preemption")
        yield from priority_refusals(group, self._priorities, store, with_policy=with_policy)
        priority = self._priorities.resolve(text_at(group.spec, "priorityClassName"))
        if priority and isinstance(priority.value, int) and priority.value > HIGHEST_USER_PRIORITY:
            detail = (
                f"PriorityClass {priority.name} gives the priority {priority.value}, "
                f"and a group may have at most {HIGHEST_USER_PRIORITY}"
            )
            yield Refusal(subject=group, path=("spec", "priorityClassName"), detail=detail)

    def _workload_refusals(self, manifest: Manifest) -> Iterator[Refusal]:
        installation = self._installation
        ((path, spec),) = pod_specs(manifest)
        if not _POD_FIELDS.isdisjoint(spec):
            for field in spec:
                if field in _POD_FIELDS and field not in installation.release.pod_fields:
                    having = [release.name for release in RELEASES if field in release.pod_fields]
                    yield self._not_in_release(manifest, (*path, field), having)
            if installation.has("groups"):
                yield from (invalid_value(manifest, fault) for fault in membership_faults(spec, path))
        if manifest.ref.kind in (kinds.JOB, kinds.CRON_JOB):
            job_path = path[:-2]
            job = map_at(manifest.data, *job_path)
            if "scheduling" in job and not installation.release.jobs_ask_for_gangs:
                having = [release.name for release in RELEASES if release.jobs_ask_for_gangs]
                yield self._not_in_release(manifest, (*job_path, "scheduling"), having)
            elif "scheduling" in job and installation.has("jobs"):
                yield from (invalid_value(manifest, fault) for fault in job_scheduling_faults(job, job_path))

    def _not_in_release(self, manifest: Manifest, path: KeyPath, having: list[str]) -> UnknownField:
        release = self._installation.release.name
        detail = f"{dotted(path)} exists in Kubernetes {listed(having)}, not in {release}"
        return UnknownField(subject=manifest, path=path, detail=detail, doubt=self._installation.doubt)
