"""AppWrapper, which counts the pods of what it wraps in its own way."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, list_at, map_at, maps_at, text_at
from qlint.core.kinds import Kind
from qlint.core.unknown import Count
from qlint.kube.faults import Fault, Faults, shown
from qlint.kube.pods import job_pod_count, parse_template
from qlint.kube.quantities import parse_quantity
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.jobs.jobset import replicated_roles
from qlint.kueue.refusals import KueueRefusal, WorkloadInvalid

_Pods = tuple[KeyPath, Count, KeyPath | None]
"""A template, its count, and the field that has the count."""

_PATH_STEP = re.compile(r"\[([0-9]{1,9})\]|([^.\[\]]+)")
_KEPT_FIELDS = (
    "affinity",
    "containers",
    "nodeSelector",
    "overhead",
    "priorityClassName",
    "schedulerName",
    "tolerations",
)


def _roles(job: Job) -> list[Role]:
    roles: list[Role] = []
    for index, component in enumerate(maps_at(job.spec, "components")):
        at = ("spec", "components", index)
        found = _declared(component, at) if component.get("podSets") else _inferred(job, (*at, "template"))
        for path, count, count_path in found:
            role = job.role(
                f"{job.manifest.ref.name}-{len(roles)}", path, count, count_path, ("metadata", "name")
            )
            if "spec" in role.template:
                roles.append(replace(role, template=_as_copied(role.template)))
    return roles


def _declared(component: Data, at: KeyPath) -> Iterator[_Pods]:
    for index, pod_set in enumerate(maps_at(component, "podSets")):
        steps = [key or int(place) for place, key in _PATH_STEP.findall(text_at(pod_set, "path"))]
        yield (*at, *steps), count_or(1, pod_set, "replicas"), (*at, "podSets", index, "replicas")


def _inferred(job: Job, at: KeyPath) -> Iterator[_Pods]:
    data, spec = job.manifest.data, (*at, "spec")

    def replicas_of(holder: KeyPath) -> _Pods:
        return (*holder, "template"), count_or(1, data, *holder, "replicas"), (*holder, "replicas")

    match text_at(data, *at, "apiVersion"), text_at(data, *at, "kind"):
        case "v1", "Pod":
            yield at, 1, None
        case "apps/v1", "Deployment" | "StatefulSet":
            yield replicas_of(spec)
        case "batch/v1", "Job":
            count, field = job_pod_count(map_at(data, *spec))
            yield (*spec, "template"), count, (*spec, field)
        case "jobset.x-k8s.io/v1alpha2", "JobSet":
            yield from ((role.path, role.count, role.count_path) for role in replicated_roles(job, spec))
        case "kubeflow.org/v1", "PyTorchJob":
            yield from (replicas_of((*spec, "pytorchReplicaSpecs", name)) for name in ("Master", "Worker"))
        case "ray.io/v1", "RayCluster" | "RayJob" as kind:
            cluster = spec if kind == "RayCluster" else (*spec, "rayClusterSpec")
            yield (*cluster, "headGroupSpec", "template"), 1, None
            for index in range(len(list_at(data, *cluster, "workerGroupSpecs"))):
                yield replicas_of((*cluster, "workerGroupSpecs", index))


def _as_copied(template: Data) -> Data:
    """Kueue is handed only some fields: no RuntimeClass, no pod-level resources, and no sidecar as such."""
    spec = map_at(template, "spec")
    kept = {field: spec[field] for field in _KEPT_FIELDS if field in spec}
    kept["initContainers"] = [item | {"restartPolicy": ""} for item in maps_at(spec, "initContainers")]
    return template | {"spec": kept}


def _unreadable(job: Job) -> Iterator[KueueRefusal]:
    """No schema checks what is wrapped, so a bad value is first met when Kueue reads the pods."""
    for role in _roles(job):
        for fault in _value_faults(job.manifest.data, role):
            yield replace(WorkloadInvalid.of(job.manifest, fault), made="Workload")


def _value_faults(data: Data, role: Role) -> Faults:
    template = parse_template(role.template, role.path)
    for container in (*template.init_containers, *template.containers):
        for field in ("requests", "limits"):
            path = (*container.path, "resources", field)
            for resource, value in map_at(data, *path).items():
                if parse_quantity(value) is None:
                    yield Fault(
                        (*path, resource), f"must be a quantity such as 2 or 16Gi, not {shown(value)}"
                    )
    for key, value in map_at(template.spec, "nodeSelector").items():
        if not isinstance(value, str):
            yield Fault((*role.path, "spec", "nodeSelector", key), f"must be a string, not {shown(value)}")


JOB_KINDS = (
    JobKind(
        kind=Kind("workload.codeflare.dev", "AppWrapper"),
        framework="workload.codeflare.dev/appwrapper",
        roles=_roles,
        skipped=_unreadable,
        only_version="v1beta2",
        built_in=True,
        topology_checks="none",
    ),
)
