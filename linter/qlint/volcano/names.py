"""The annotations that Volcano reads, and how it spells a reference to a queue."""

from qlint.core import kinds
from qlint.core.manifests import Ref

QUEUE_ANNOTATION = "scheduling.volcano.sh/queue-name"
MIN_MEMBER_ANNOTATION = "scheduling.volcano.sh/group-min-member"
GROUP_ANNOTATION = "scheduling.k8s.io/group-name"
ROLE_ANNOTATION = "volcano.sh/task-spec"
PREEMPTABLE_ANNOTATION = "volcano.sh/preemptable"
HIERARCHY_ANNOTATION = "volcano.sh/hierarchy"
WEIGHTS_ANNOTATION = "volcano.sh/hierarchy-weights"
RAY_QUEUE_LABEL = "volcano.sh/queue-name"
RAY_SCHEDULER_LABEL = "ray.io/scheduler-name"
RAY_PRIORITY_LABEL = "ray.io/priority-class-name"

ROOT = Ref(kinds.QUEUE, "root")
DEFAULT = Ref(kinds.QUEUE, "default")

_LOCAL_PREFIX = "namespace/"
_CLUSTER_PREFIX = "cluster/"


def workload_queue(text: str, namespace: str) -> Ref:
    """On a workload a plain name is a cluster Queue."""
    if text.startswith(_LOCAL_PREFIX):
        return Ref(kinds.NAMESPACE_QUEUE, text.removeprefix(_LOCAL_PREFIX), namespace)
    return Ref(kinds.QUEUE, text) if text else DEFAULT


def parent_queue(text: str, child: Ref) -> Ref:
    """In a `parent` field a plain name is a queue of the child's own kind."""
    if child.kind == kinds.QUEUE:
        return Ref(kinds.QUEUE, text) if text else ROOT
    if text.startswith(_CLUSTER_PREFIX):
        return Ref(kinds.QUEUE, text.removeprefix(_CLUSTER_PREFIX))
    return Ref(kinds.NAMESPACE_QUEUE, text, child.namespace) if text else DEFAULT


def as_workload_queue(queue: Ref) -> str:
    return queue.name if queue.kind == kinds.QUEUE else _LOCAL_PREFIX + queue.name


def as_parent_queue(parent: Ref, child: Ref) -> str:
    return parent.name if parent.kind == child.kind else _CLUSTER_PREFIX + parent.name
