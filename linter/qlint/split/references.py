"""What a document names. A light reading that knows no scheduler: one name too many does no harm."""

from collections.abc import Iterator
from typing import Any

from qlint.core import kinds
from qlint.core.fields import map_at, maps_at, text_at, texts_at
from qlint.core.kinds import Kind, is_cluster_scoped
from qlint.core.manifests import Manifest, Ref

_Name = tuple[Kind, str]

_NAMING_KEYS = {
    "kueue.x-k8s.io/queue-name": kinds.LOCAL_QUEUE,
    "queueName": kinds.LOCAL_QUEUE,
    "kueue.x-k8s.io/priority-class": kinds.WORKLOAD_PRIORITY_CLASS,
    "priorityClassName": kinds.PRIORITY_CLASS,
    "runtimeClassName": kinds.RUNTIME_CLASS,
    "clusterQueue": kinds.CLUSTER_QUEUE,
    "topologyName": kinds.TOPOLOGY,
    "queue": kinds.QUEUE,
    "scheduling.volcano.sh/queue-name": kinds.QUEUE,
    "volcano.sh/queue-name": kinds.QUEUE,
    "scheduling.k8s.io/group-name": kinds.VOLCANO_POD_GROUP,
    "scheduling.volcano.sh/group-name": kinds.VOLCANO_POD_GROUP,
    "podGroupName": kinds.POD_GROUP,
    "parentCompositePodGroupName": kinds.COMPOSITE_POD_GROUP,
    "workloadName": kinds.GANG_WORKLOAD,
}
_BARREN_KEYS = frozenset({"containers", "initContainers", "volumes", "affinity", "data", "status"})
_CHECK_PARAMETERS = {kind.name: kind for kind in (kinds.PROVISIONING_REQUEST_CONFIG, kinds.MULTIKUEUE_CONFIG)}


def named_by(manifest: Manifest) -> list[Ref]:
    names = [*_under_naming_keys(manifest.data), *_in_fixed_fields(manifest)]
    refs = [_ref(kind, name, manifest.ref.namespace) for kind, name in names if name]
    parent = parent_of(manifest)
    return [*refs, parent] if parent else refs


def parent_of(manifest: Manifest) -> Ref | None:
    """The cohort or parent queue. Volcano's `root` is everybody's, and so joins nobody."""
    kind, spec = manifest.ref.kind, manifest.spec
    if kind in (kinds.CLUSTER_QUEUE, kinds.COHORT):
        names = (text_at(spec, field) for field in ("cohortName", "cohort", "parentName", "parent"))
        return next((Ref(kinds.COHORT, name) for name in names if name), None)
    parent = text_at(spec, "parent")
    if kind not in (kinds.QUEUE, kinds.NAMESPACE_QUEUE) or parent in ("", "root", "cluster/root"):
        return None
    if parent.startswith("cluster/"):
        return Ref(kinds.QUEUE, parent.removeprefix("cluster/"))
    return Ref(kind, parent, manifest.ref.namespace)


def _ref(kind: Kind, name: str, namespace: str) -> Ref:
    if kind == kinds.QUEUE and name.startswith("namespace/"):
        kind, name = kinds.NAMESPACE_QUEUE, name.removeprefix("namespace/")
    return Ref(kind, name, "" if is_cluster_scoped(kind) else namespace)


def _under_naming_keys(data: Any) -> Iterator[_Name]:
    """Every job kind keeps its pod templates somewhere else, so look everywhere."""
    pending = [data]
    while pending:
        value = pending.pop()
        if type(value) is list:
            pending.extend(value)
        elif type(value) is dict:
            for key, item in value.items():
                if type(item) is str:
                    if key in _NAMING_KEYS:
                        yield _NAMING_KEYS[key], item
                elif key not in _BARREN_KEYS:
                    pending.append(item)


def _in_fixed_fields(manifest: Manifest) -> Iterator[_Name]:
    kind, spec = manifest.ref.kind, manifest.spec
    if kind in (kinds.CLUSTER_QUEUE, kinds.COHORT):
        for group in maps_at(spec, "resourceGroups"):
            for flavor in maps_at(group, "flavors"):
                yield kinds.RESOURCE_FLAVOR, text_at(flavor, "name")
        for check in maps_at(spec, "admissionChecksStrategy", "admissionChecks"):
            yield kinds.ADMISSION_CHECK, text_at(check, "name")
        yield from ((kinds.ADMISSION_CHECK, name) for name in texts_at(spec, "admissionChecks"))
    elif kind == kinds.ADMISSION_CHECK:
        if parameters := _CHECK_PARAMETERS.get(text_at(spec, "parameters", "kind")):
            yield parameters, text_at(spec, "parameters", "name")
    elif kind == kinds.MULTIKUEUE_CONFIG:
        yield from ((kinds.MULTIKUEUE_CLUSTER, name) for name in texts_at(spec, "clusters"))
    elif kind in (kinds.ROLE_BINDING, kinds.CLUSTER_ROLE_BINDING):
        role = map_at(manifest.data, "roleRef")
        yield kinds.ROLE if role.get("kind") == "Role" else kinds.CLUSTER_ROLE, text_at(role, "name")
    elif kind in (kinds.VOLCANO_JOB, kinds.VOLCANO_POD_GROUP):
        yield kinds.QUEUE, text_at(spec, "queue") or "default"
    elif runtime := map_at(spec, "runtimeRef"):
        namespaced = runtime.get("kind") == kinds.TRAINING_RUNTIME.name
        yield (
            kinds.TRAINING_RUNTIME if namespaced else kinds.CLUSTER_TRAINING_RUNTIME,
            text_at(runtime, "name"),
        )
