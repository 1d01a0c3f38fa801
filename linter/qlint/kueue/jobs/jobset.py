"""JobSet."""

from collections.abc import Iterator

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, map_at, maps_at, text_at, value_at
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count
from qlint.kube.pods import job_pod_count
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.refusals import JobSpecInvalid, KueueRefusal

JOB_SET = Kind("jobset.x-k8s.io", "JobSet")
POD_TEMPLATE: KeyPath = ("template", "spec", "template")
"""From a replicated job."""


def replicated_roles(job: Job, spec_path: KeyPath = ("spec",)) -> list[Role]:
    roles = []
    for index, replicated in enumerate(maps_at(job.manifest.data, *spec_path, "replicatedJobs")):
        at = (*spec_path, "replicatedJobs", index)
        count, field = _pod_count(replicated)
        name = text_at(replicated, "name")
        roles.append(job.role(name, (*at, *POD_TEMPLATE), count, (*at, *field), (*at, "name")))
    return roles


def _pod_count(replicated: Data) -> tuple[Count, KeyPath]:
    """With the field that is best lowered."""
    replicas = count_or(1, replicated, "replicas")
    each, field = job_pod_count(map_at(replicated, "template", "spec"))
    return replicas * each, ("template", "spec", field) if replicas == 1 and each != 1 else ("replicas",)


def spec_refusals(manifest: Manifest, path: KeyPath = ("spec",)) -> Iterator[KueueRefusal]:
    spec = map_at(manifest.data, *path)
    in_order = value_at(spec, "startupPolicy", "startupPolicyOrder") == "InOrder"
    if in_order and any("dependsOn" in replicated for replicated in maps_at(spec, "replicatedJobs")):
        detail = "startupPolicyOrder: InOrder and dependsOn exclude each other"
        yield JobSpecInvalid(subject=manifest, path=(*path, "startupPolicy"), detail=detail, removable=True)
    for index, policy in enumerate(maps_at(spec, "volumeClaimPolicies")):
        for place, claim in enumerate(maps_at(policy, "templates")):
            if text_at(claim, "metadata", "namespace"):
                yield JobSpecInvalid(
                    subject=manifest,
                    path=(*path, "volumeClaimPolicies", index, "templates", place, "metadata", "namespace"),
                    detail="the template of a volume claim cannot name a namespace",
                    removable=True,
                )


JOB_KINDS = (
    JobKind(
        kind=JOB_SET, framework="jobset.x-k8s.io/jobset", roles=replicated_roles, crd_refusals=spec_refusals
    ),
)
