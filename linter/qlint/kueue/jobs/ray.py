"""RayCluster, RayJob and RayService."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, flag_at, map_at, maps_at, text_at, value_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Unknown, has_placeholder, larger, unfilled
from qlint.core.wording import listed
from qlint.kube.pods import Container, PodTemplate, parse_container
from qlint.kube.quantities import parse_resources
from qlint.kube.requests import raise_to
from qlint.kueue import keys
from qlint.kueue.holds import ExistingRayCluster
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.management import is_rewritten
from qlint.kueue.refusals import (
    JobSpecInvalid,
    KueueRefusal,
    RayAutoscales,
    RayJobKeepsCluster,
    RayStartParamsMissing,
)

CLUSTER_PATHS: dict[kinds.Kind, KeyPath] = {
    kinds.RAY_CLUSTER: ("spec",),
    kinds.RAY_JOB: ("spec", "rayClusterSpec"),
    kinds.RAY_SERVICE: ("spec", "rayClusterConfig"),
}
_MULTIKUEUE = "kueue.x-k8s.io/multikueue"
_MANAGERS = ("ray.io/kuberay-operator", _MULTIKUEUE)
_AUTOSCALER = {"cpu": "500m", "memory": "512Mi"}
_REDIS_CLEANUP = {"cpu": "200m", "memory": "256Mi"}
_SUBMITTER: Data = {
    "name": "ray-job-submitter",
    "resources": {"requests": {"cpu": "500m", "memory": "200Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}},
}


def _cluster(job: Job) -> tuple[Data, KeyPath]:
    path = CLUSTER_PATHS[job.kind.kind]
    return map_at(job.manifest.data, *path), path


def _cluster_roles(job: Job) -> list[Role] | Unknown:
    cluster, at = _cluster(job)
    if isinstance(autoscaling := flag_at(cluster, "enableInTreeAutoscaling"), Unknown):
        return autoscaling
    head = job.role("head", (*at, "headGroupSpec", "template"))
    roles = [replace(head, extend=partial(_as_head_pod, job))]
    for index, group in enumerate(maps_at(cluster, "workerGroupSpecs")):
        here = (*at, "workerGroupSpecs", index)
        count = count_or(0, group, "replicas") * larger(1, count_or(1, group, "numOfHosts"))
        name = text_at(group, "groupName")
        roles.append(job.role(name, (*here, "template"), count, (*here, "replicas"), (*here, "groupName")))
    return roles


def _as_head_pod(job: Job, template: PodTemplate) -> PodTemplate:
    cluster, at = _cluster(job)
    release, containers = job.installation.release, list(template.containers)
    fault_tolerant = (
        "gcsFaultToleranceOptions" in cluster
        or job.annotations.get("ray.io/ft-enabled", "").lower() == "true"
    )
    if fault_tolerant and containers and release.has("gcs-floor"):
        requests = dict(containers[0].requests)
        raise_to(requests, parse_resources(_REDIS_CLEANUP))
        containers[0] = replace(containers[0], requests=requests)
    if cluster.get("enableInTreeAutoscaling") is True and release.has("autoscaler-charged"):
        containers.append(_autoscaler(map_at(cluster, "autoscalerOptions"), (*at, "autoscalerOptions")))
    if job.spec.get("submissionMode") == "SidecarMode" and release.has("sidecar-submitter-charged"):
        containers.append(parse_container(_SUBMITTER, ("spec", "submissionMode")))
    return replace(template, containers=tuple(containers))


def _autoscaler(options: Data, path: KeyPath) -> Container:
    resources = options.get("resources", {"requests": _AUTOSCALER, "limits": _AUTOSCALER})
    return parse_container({"name": "autoscaler", "resources": resources}, path)


def _job_roles(job: Job) -> list[Role] | Unknown:
    if "rayClusterSpec" not in job.spec:
        return []
    roles, mode = _cluster_roles(job), text_at(job.spec, "submissionMode", default="K8sJobMode")
    if has_placeholder(mode):
        return unfilled(mode)
    if isinstance(roles, Unknown) or mode != "K8sJobMode":
        return roles
    submitter = job.role("submitter", ("spec", "submitterPodTemplate"))
    if "submitterPodTemplate" not in job.spec:
        submitter = replace(submitter, template={"spec": {"containers": [_SUBMITTER]}})
    return [*roles, submitter]


def _cluster_refusals(job: Job) -> Iterator[KueueRefusal]:
    cluster, at = _cluster(job)
    groups = maps_at(cluster, "workerGroupSpecs")
    if "headGroupSpec" in cluster and is_rewritten(job):
        yield from _start_params_refusals(job, at, len(groups))
    if not job.is_claimed:
        return
    if cluster.get("enableInTreeAutoscaling") is True and (detail := _autoscaling_fault(job)):
        path = (*at, "enableInTreeAutoscaling")
        yield RayAutoscales(subject=job.manifest, path=path, detail=detail, instead=False)
    release = job.installation.release
    if len(groups) > (most := release.most_pod_sets - 1):
        yield JobSpecInvalid(
            subject=job.manifest,
            path=(*at, "workerGroupSpecs"),
            detail=f"it has {len(groups)} worker groups, and Kueue {release} takes {most}",
        )
    for index, group in enumerate(groups):
        if group.get("groupName") == "head":
            yield JobSpecInvalid(
                subject=job.manifest,
                path=(*at, "workerGroupSpecs", index, "groupName"),
                detail="Kueue keeps the group name 'head' for the head pod",
                instead="head-workers",
            )


def _start_params_refusals(job: Job, at: KeyPath, worker_groups: int) -> Iterator[KueueRefusal]:
    groups = [(*at, "headGroupSpec"), *((*at, "workerGroupSpecs", index) for index in range(worker_groups))]
    if lacking := tuple(group for group in groups if job.value(*group, "rayStartParams") is None):
        names = listed(job.value(*group, "groupName") or "head" for group in lacking)
        which = f"groups {names} have" if lacking[1:] else f"group {names} has"
        detail = f"{which} no rayStartParams, which Kueue's webhook turns into a null that KubeRay refuses"
        yield RayStartParamsMissing(subject=job.manifest, path=lacking[0], detail=detail, groups=lacking)


def _autoscaling_fault(job: Job) -> str | None:
    if job.is_elastic:
        remote = job.kind.kind == kinds.RAY_CLUSTER and job.spec.get("managedBy") == _MULTIKUEUE
        return "a RayCluster that MultiKueue manages cannot autoscale" if remote else None
    if not job.installation.gate("ElasticJobsViaWorkloadSlices"):
        return f"it autoscales, and elastic jobs are switched off in this Kueue {job.installation.release}"
    if has_placeholder(job.annotations.get(keys.ELASTIC, "")):
        return None
    return f'it autoscales under Kueue without the annotation {keys.ELASTIC}: "true"'


def _job_refusals(job: Job) -> Iterator[KueueRefusal]:
    selects, has_cluster = bool(job.spec.get("clusterSelector")), "rayClusterSpec" in job.spec
    if job.is_claimed and selects:
        if has_cluster or not job.installation.release.has("cluster-selector-accepted"):
            detail = "a RayJob that Kueue queues cannot use an existing cluster through clusterSelector"
            path = ("spec", "clusterSelector")
            yield JobSpecInvalid(subject=job.manifest, path=path, detail=detail, removable=has_cluster)
        return
    if job.is_claimed and not has_cluster:
        detail = "it has neither rayClusterSpec nor clusterSelector"
        yield JobSpecInvalid(subject=job.manifest, path=("spec",), detail=detail)
        return
    if job.is_claimed and flag_at(job.spec, "shutdownAfterJobFinishes") is False:
        yield RayJobKeepsCluster(
            subject=job.manifest,
            path=("spec", "shutdownAfterJobFinishes"),
            detail="a RayJob that Kueue queues needs shutdownAfterJobFinishes: true",
            instead=True,
        )
    yield from _cluster_refusals(job)


def _job_skipped(job: Job) -> Iterator[ExistingRayCluster]:
    if job.spec.get("clusterSelector"):
        path = ("spec", "clusterSelector")
        yield ExistingRayCluster(
            subject=job.manifest, path=path, queue=job.queue, labelled=job.has_queue_name
        )


def _crd_refusals(manifest: Manifest) -> Iterator[KueueRefusal]:
    for holder in dict.fromkeys((("spec",), CLUSTER_PATHS[manifest.ref.kind])):
        manager = value_at(manifest.data, *holder, "managedBy")
        if isinstance(manager, str) and manager not in _MANAGERS and not has_placeholder(manager):
            detail = f"managedBy is {manager!r}, and must be {' or '.join(_MANAGERS)}"
            yield JobSpecInvalid(subject=manifest, path=(*holder, "managedBy"), detail=detail, removable=True)
    if isinstance(strategy := manifest.spec.get("deletionStrategy"), dict):
        for path, detail in _deletion_faults(strategy):
            yield JobSpecInvalid(subject=manifest, path=("spec", "deletionStrategy", *path), detail=detail)


def _deletion_faults(strategy: Data) -> Iterator[tuple[KeyPath, str]]:
    by_outcome = len(strategy.keys() & {"onSuccess", "onFailure"})
    if by_outcome != (0 if "deletionRules" in strategy else 2):
        yield (), "deletionStrategy needs either deletionRules, or both onSuccess and onFailure"
    for index, rule in enumerate(maps_at(strategy, "deletionRules")):
        if len(map_at(rule, "condition").keys() & {"jobStatus", "jobDeploymentStatus"}) != 1:
            yield ("deletionRules", index), "a condition needs one of jobStatus and jobDeploymentStatus"


_RAY_CLUSTER = JobKind(
    kind=kinds.RAY_CLUSTER,
    framework="ray.io/raycluster",
    roles=_cluster_roles,
    refusals=_cluster_refusals,
    crd_refusals=_crd_refusals,
    takes_elastic=True,
)
JOB_KINDS = (
    _RAY_CLUSTER,
    replace(
        _RAY_CLUSTER,
        kind=kinds.RAY_JOB,
        framework="ray.io/rayjob",
        roles=_job_roles,
        refusals=_job_refusals,
        skipped=_job_skipped,
    ),
    replace(
        _RAY_CLUSTER,
        kind=kinds.RAY_SERVICE,
        framework="ray.io/rayservice",
        suspend_path=("spec", "rayClusterConfig", "suspend"),
    ),
)
