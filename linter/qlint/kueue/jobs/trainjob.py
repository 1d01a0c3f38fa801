"""Kubeflow Trainer's TrainJob, whose pod sets come from its runtime."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.documents import Data
from qlint.core.fields import count_at, count_or, map_at, maps_at, text_at, value_at
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.unknown import Count, Unknown, has_placeholder, larger
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.jobs.jobset import POD_TEMPLATE, replicated_roles, spec_refusals
from qlint.kueue.refusals import JobSpecInvalid, KueueRefusal, RuntimeMissing

RUNTIME_KINDS = (kinds.CLUSTER_TRAINING_RUNTIME, kinds.TRAINING_RUNTIME)

_GROUP = "trainer.kubeflow.org"
_JOB_SET_SPEC = ("spec", "template", "spec")
_STEP_LABEL = f"{_GROUP}/trainjob-ancestor-step"
_NODE = "node"
_NAME = re.compile(r"[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?")
_MANAGERS = (f"{_GROUP}/trainjob-controller", "kueue.x-k8s.io/multikueue")
_ML_POLICIES = ("torch", "mpi", "jax", "xgboost", "flux")


def _runtime_ref(job: Job) -> Ref:
    reference = map_at(job.spec, "runtimeRef")
    kind = Kind(
        text_at(reference, "apiGroup", default=_GROUP),
        text_at(reference, "kind", default=kinds.CLUSTER_TRAINING_RUNTIME.name),
    )
    return Ref(kind, text_at(reference, "name"), job.namespace if kind == kinds.TRAINING_RUNTIME else "")


def _runtime_doubt(job: Job, ref: Ref) -> str | None:
    # The operator brings runtimes of its own, so a repository seldom has them all.
    partial = job.store.settings.scope != "complete" and not job.store.refusals_of(ref)
    return job.store.doubt(ref) or (f"{ref.title} is not in the inputs" if partial else None)


def _roles(job: Job) -> list[Role] | Unknown:
    ref = _runtime_ref(job)
    if (runtime := job.store.get(ref)) is None:
        doubt = _runtime_doubt(job, ref)
        return Unknown(doubt) if doubt else []
    written = maps_at(runtime.data, *_JOB_SET_SPEC, "replicatedJobs")
    roles = replicated_roles(replace(job, manifest=runtime), _JOB_SET_SPEC)
    return [_as_run(job, runtime, role, replicated) for role, replicated in zip(roles, written, strict=True)]


def _as_run(job: Job, runtime: Manifest, role: Role, replicated: Data) -> Role:
    """The runtime's pod set with the TrainJob's changes. Once changed, it is reported at the TrainJob."""
    is_trainer = value_at(replicated, "template", "metadata", "labels", _STEP_LABEL) == "trainer"
    policy = map_at(runtime.spec, "mlPolicy")
    is_node = role.name == _NODE if "mpi" in policy else is_trainer
    launcher_counts = value_at(policy, "mpi", "runLauncherAsNode") is True

    count: Count = count_or(1, replicated, "template", "spec", "parallelism")
    if is_trainer and "mlPolicy" in runtime.spec:
        count = count_or(1, policy, "numNodes")
    nodes = count_at(job.spec, "trainer", "numNodes") if is_node else None
    if nodes is not None:
        count = larger(nodes + -1, 1) if launcher_counts else nodes
    if not is_trainer:
        count *= count_or(1, replicated, "replicas")

    template = _patched(role.template, job, text_at(replicated, "name"))
    resources = map_at(job.spec, "trainer", "resourcesPerNode")
    if resources.keys() & {"requests", "limits"} and (is_trainer or (is_node and launcher_counts)):
        template = _with_node_resources(template, resources)
    if nodes is None and template is role.template:
        return replace(role, count=count, count_path=None)
    return Role(
        name=role.name,
        count=count,
        source=job.manifest,
        path=("spec", "trainer"),
        template=template,
        count_path=("spec", "trainer", "numNodes") if is_node else None,
    )


def _patched(template: Data, job: Job, name: str) -> Data:
    for patch in maps_at(job.spec, "runtimePatches"):
        for replicated in maps_at(patch, "trainingRuntimeSpec", "template", "spec", "replicatedJobs"):
            if replicated.get("name") == name:
                change = map_at(replicated, *POD_TEMPLATE)
                template = {part: _merged(template, change, part) for part in ("metadata", "spec")}
    return template


def _merged(template: Data, change: Data, part: str) -> Data:
    """Maps are merged and lists replaced. No patch to a container changes its requests."""
    merged = dict(map_at(template, part))
    for field, value in map_at(change, part).items():
        if field not in ("containers", "initContainers"):
            merged[field] = map_at(merged, field) | value if isinstance(value, dict) else value
    return merged


def _with_node_resources(template: Data, resources: Data) -> Data:
    containers = [
        container | {"resources": resources} if container.get("name") == _NODE else container
        for container in maps_at(template, "spec", "containers")
    ]
    return template | {"spec": map_at(template, "spec") | {"containers": containers}}


def _refusals(job: Job) -> Iterator[KueueRefusal]:
    ref = _runtime_ref(job)
    if not job.store.get(ref) and not _runtime_doubt(job, ref):
        detail = (
            f"its runtime, {ref.title}, {'is refused' if job.store.refusals_of(ref) else 'does not exist'}"
        )
        yield RuntimeMissing(
            subject=job.manifest, path=("spec", "runtimeRef", "name"), detail=detail, target=ref
        )


def _crd_refusals(manifest: Manifest) -> Iterator[KueueRefusal]:
    name = text_at(manifest.data, "metadata", "name")
    if name and not _NAME.fullmatch(name) and not has_placeholder(name):
        detail = "its name must be at most 63 lower-case letters, digits and '-', and start with a letter"
        yield JobSpecInvalid(subject=manifest, path=("metadata", "name"), detail=detail)
    manager = text_at(manifest.spec, "managedBy", default=_MANAGERS[0])
    if manager not in _MANAGERS and not has_placeholder(manager):
        detail = f"managedBy is {manager!r}, and must be {' or '.join(_MANAGERS)}"
        yield JobSpecInvalid(subject=manifest, path=("spec", "managedBy"), detail=detail, removable=True)


def runtime_refusals(runtime: Manifest) -> Iterator[KueueRefusal]:
    policy = map_at(runtime.spec, "mlPolicy")
    if len(chosen := [name for name in _ML_POLICIES if name in policy]) > 1:
        detail = f"mlPolicy has {' and '.join(chosen)}, and takes only one"
        yield JobSpecInvalid(
            subject=runtime, path=("spec", "mlPolicy", chosen[1]), detail=detail, removable=True
        )
    if isinstance(processes := count_at(policy, "flux", "numProcPerNode"), int) and processes < 1:
        path = ("spec", "mlPolicy", "flux", "numProcPerNode")
        detail = f"numProcPerNode is {processes}, and must be at least 1"
        yield JobSpecInvalid(subject=runtime, path=path, detail=detail, instead=1)
    yield from spec_refusals(runtime, _JOB_SET_SPEC)


JOB_KINDS = (
    JobKind(
        kind=Kind(_GROUP, "TrainJob"),
        framework=f"{_GROUP}/trainjob",
        roles=_roles,
        refusals=_refusals,
        crd_refusals=_crd_refusals,
        always_rewritten=True,
        topology_checks="pod-sets",
    ),
)
