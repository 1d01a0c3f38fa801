"""Ray clusters that KubeRay hands to Volcano."""

from collections.abc import Iterator

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, map_at, maps_at, text_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count, Unknown, larger, smaller
from qlint.kube.pods import parse_template
from qlint.volcano.amounts import total_of
from qlint.volcano.gang import Gang
from qlint.volcano.names import RAY_PRIORITY_LABEL, RAY_QUEUE_LABEL, RAY_SCHEDULER_LABEL
from qlint.volcano.workloads.draft import Draft, Surroundings, queue_name

CLUSTER_PATHS: dict[kinds.Kind, KeyPath] = {
    kinds.RAY_CLUSTER: ("spec",),
    kinds.RAY_JOB: ("spec", "rayClusterSpec"),
    kinds.RAY_SERVICE: ("spec", "rayClusterConfig"),
}
_LABELS: KeyPath = ("metadata", "labels")


def selects_volcano(ray: Manifest) -> bool:
    """Newer operators are set to Volcano by a flag, so the queue's label alone counts too."""
    labels = ray.labels
    chosen = labels.get(RAY_SCHEDULER_LABEL, "volcano" if RAY_QUEUE_LABEL in labels else "")
    return chosen == "volcano" and "headGroupSpec" in map_at(ray.data, *CLUSTER_PATHS[ray.ref.kind])


def ray_gang(ray: Manifest, around: Surroundings) -> Gang:
    path = CLUSTER_PATHS[ray.ref.kind]
    groups = list(_groups(map_at(ray.data, *path), path))
    draft = Draft(ray, sum(count for _, _, count, _ in groups), around)
    priority_class = ray.labels.get(RAY_PRIORITY_LABEL, "")
    lots = []
    for group, at, count, field in groups:
        members = draft.add(
            ray,
            parse_template(map_at(group, "template"), (*at, "template")),
            count,
            (*at, field),
            role=text_at(group, "groupName", default="head"),
            scheduler=around.installation.scheduler_names[0],
            class_path=(*_LABELS, RAY_PRIORITY_LABEL) if priority_class else None,
        )
        lots.append((members.requests, 0 if isinstance(count, Unknown) else count))
    queue = queue_name(ray, (*_LABELS, RAY_QUEUE_LABEL), ray.ref.namespace)
    return draft.finish("ray", queue, path, total_of(lots), priority_class)


def _groups(cluster: Data, path: KeyPath) -> Iterator[tuple[Data, KeyPath, Count, str]]:
    """Each group with its place, the Pods that the gang needs of it, and the field that says so."""
    yield map_at(cluster, "headGroupSpec"), (*path, "headGroupSpec"), 1, "template"
    field = "minReplicas" if cluster.get("enableInTreeAutoscaling") is True else "replicas"
    for index, group in enumerate(maps_at(cluster, "workerGroupSpecs")):
        if group.get("suspend") is not True:
            wanted = larger(count_or(0, group, field), count_or(0, group, "minReplicas"))
            replicas = larger(smaller(wanted, count_or(wanted, group, "maxReplicas")), 0)
            pods = replicas * larger(count_or(1, group, "numOfHosts"), 1)
            yield group, (*path, "workerGroupSpecs", index), pods, field
