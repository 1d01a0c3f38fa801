"""SparkApplication. Kueue reads `coreRequest` and `memory`, and neither `cores` nor the memory overhead."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from qlint.core.documents import Data
from qlint.core.fields import count_or, list_at, map_at, text_at, value_at
from qlint.core.kinds import Kind
from qlint.core.unknown import has_placeholder
from qlint.kube.quantities import parse_quantity
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.refusals import JobSpecInvalid, KueueRefusal

_JAVA_UNIT = re.compile(r"([kmgtp])b?$")
_JAVA_UNIT_IN_CAPITALS = re.compile(r"[KMGTP][bB]?$")
_AMOUNTS = {
    "coreRequest": ("requests", "cpu"),
    "coreLimit": ("limits", "cpu"),
    "memory": ("requests", "memory"),
    "memoryLimit": ("limits", "memory"),
}
_COPIED = ("affinity", "initContainers", "nodeSelector", "priorityClassName", "tolerations")


def _roles(job: Job) -> list[Role]:
    instances = ("spec", "executor", "instances")
    roles = (
        job.role("driver", ("spec", "driver")),
        job.role("executor", ("spec", "executor"), count_or(0, job.manifest.data, *instances), instances),
    )
    return [replace(role, template=_as_template(role.template)) for role in roles]


def _as_template(part: Data) -> Data:
    resources: Data = {"requests": {}, "limits": {}}
    for field, (side, resource) in _AMOUNTS.items():
        if field in part:
            resources[side][resource] = _as_quantity(text_at(part, field), resource)
    if (gpu := text_at(part, "gpu", "name")) and value_at(part, "gpu", "quantity"):
        resources["limits"][gpu] = value_at(part, "gpu", "quantity")
    containers = [{"name": "spark", "resources": resources}, *list_at(part, "sidecars")]
    annotations = map_at(part, "template", "metadata", "annotations") | map_at(part, "annotations")
    return {
        "metadata": {"annotations": annotations},
        "spec": {"containers": containers} | {field: part[field] for field in _COPIED if field in part},
    }


def _as_quantity(text: str, resource: str) -> str:
    return _JAVA_UNIT.sub(lambda unit: f"{unit[1].upper()}i", text) if resource == "memory" else text


def _refusals(job: Job) -> Iterator[KueueRefusal]:
    mode = text_at(job.spec, "mode")
    if job.is_claimed and mode != "cluster" and not has_placeholder(mode):
        detail = "a SparkApplication that Kueue queues needs mode: cluster"
        yield JobSpecInvalid(subject=job.manifest, path=("spec", "mode"), detail=detail, instead="cluster")
    dynamic = ("spec", "dynamicAllocation", "enabled")
    if job.is_claimed and job.value(*dynamic) is True:
        detail = "a SparkApplication that Kueue queues cannot use dynamic allocation"
        yield JobSpecInvalid(subject=job.manifest, path=dynamic, detail=detail, instead=False)
    for part in ("driver", "executor"):
        for field, (_, resource) in _AMOUNTS.items():
            if isinstance(text := job.value("spec", part, field), str) and not _is_readable(text, resource):
                yield JobSpecInvalid(
                    subject=job.manifest,
                    path=("spec", part, field),
                    detail=f"Kueue cannot read {field}: {text}",
                    instead=text.lower() if _is_readable(text.lower(), resource) else None,
                )


def _is_readable(text: str, resource: str) -> bool:
    if resource == "memory" and _JAVA_UNIT_IN_CAPITALS.search(text) and not has_placeholder(text):
        return False
    return parse_quantity(_as_quantity(text, resource)) is not None


JOB_KINDS = (
    JobKind(
        kind=Kind("sparkoperator.k8s.io", "SparkApplication"),
        framework="sparkoperator.k8s.io/sparkapplication",
        roles=_roles,
        refusals=_refusals,
        takes_prebuilt=False,
        topology_checks="pod-sets",
    ),
)
