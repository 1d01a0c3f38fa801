"""The Pods that a workload gives a group: those that exist at once, before any of them is ready."""

from collections.abc import Collection

from msgspec import Struct

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, flag_at, map_at, maps_at, text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.unknown import Answer, Count, Unknown
from qlint.kube.controllers import TEMPLATE_PATHS, PodCount, pods_at_once
from qlint.kube.pods import DEFAULT_SCHEDULER, PodTemplate, job_pod_count, parse_template

_JOB_SET = kinds.Kind("jobset.x-k8s.io", "JobSet")


class Member(Struct, frozen=True, kw_only=True, eq=False):
    """One pod template that joins a group."""

    manifest: Manifest
    template: PodTemplate
    group: Ref
    group_path: KeyPath
    """Where it names the group."""
    pods: Count
    pods_path: KeyPath
    suspended: Answer = False
    more_to_come: str | None = None
    """Why there may in time be more Pods than `pods`."""

    @property
    def scheduler(self) -> str:
        return self.template.scheduler_name or DEFAULT_SCHEDULER

    @property
    def spec_path(self) -> KeyPath:
        return (*self.template.path, "spec")


def named_group(spec: Data, path: KeyPath, namespace: str) -> tuple[Ref, KeyPath] | None:
    """The group that a pod spec joins, and where it says so. One of 1.35 is named `workload/group/key`."""
    if name := text_at(spec, "schedulingGroup", "podGroupName"):
        return Ref(kinds.POD_GROUP, name, namespace), (*path, "schedulingGroup", "podGroupName")
    if link := map_at(spec, "workloadRef"):
        parts = (text_at(link, field) for field in ("name", "podGroup", "podGroupReplicaKey"))
        return Ref(kinds.POD_GROUP, "/".join(parts).rstrip("/"), namespace), (*path, "workloadRef", "name")
    return None


def parse_member(
    manifest: Manifest, spec_path: KeyPath, group: Ref, group_path: KeyPath, autoscaled: Collection[Ref]
) -> Member:
    path, kind = spec_path[:-1], manifest.ref.kind
    count = pods_at_once(manifest) if kind in TEMPLATE_PATHS else _count_of_custom(manifest, path)
    if manifest.ref in autoscaled:
        count = PodCount(Unknown(f"an autoscaler sets the replicas of {manifest.ref.title}"), count.path)
    runs_pile_up = kind == kinds.CRON_JOB and manifest.spec.get("concurrencyPolicy") not in (
        "Forbid",
        "Replace",
    )
    return Member(
        manifest=manifest,
        template=parse_template(map_at(manifest.data, *path), path),
        group=group,
        group_path=group_path,
        pods=count.count,
        pods_path=count.path,
        suspended=flag_at(manifest.spec, "suspend"),
        more_to_come=f"later runs of {manifest.ref.title} add Pods" if runs_pile_up else None,
    )


def _count_of_custom(manifest: Manifest, path: KeyPath) -> PodCount:
    jobs = maps_at(manifest.spec, "replicatedJobs")
    in_order = text_at(manifest.spec, "startupPolicy", "startupPolicyOrder") == "InOrder"
    if manifest.ref.kind != _JOB_SET or in_order or any(job.get("dependsOn") for job in jobs):
        return PodCount(Unknown(f"its operator decides how many Pods {manifest.ref.title} has at once"), path)
    job_path = path[:3]
    each, _ = job_pod_count(map_at(manifest.data, *path[:-1]))
    return PodCount(count_or(1, manifest.data, *job_path, "replicas") * each, (*job_path, "replicas"))
