"""A job that has no manifest: it is made up, and put into each cluster that has its queue."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.cluster import Cluster
from qlint.core.documents import Data, Document, Span
from qlint.core.errors import QlintError
from qlint.core.manifests import Manifest, Ref, identify
from qlint.kube.quantities import parse_quantity
from qlint.read.origins import PinnedOrigin
from qlint.views.lookup import look_up

NAME = "your-job"
FILE = "<request>"

_ORIGIN = PinnedOrigin(Span(FILE))
_KUEUE_API = f"{kinds.KUEUE}/v1beta1"
"""The version that every supported release serves."""


class Question(Struct, frozen=True, kw_only=True):
    queue: str
    requests: Mapping[str, str]
    """Of one pod."""
    pods: int = 1
    node_selector: Mapping[str, str] = {}
    tolerated_keys: Sequence[str] = ()


def with_question(clusters: Sequence[Cluster], question: Question, namespace: str | None) -> list[Cluster]:
    for resource, amount in question.requests.items():
        if not isinstance(parse_quantity(amount), int):
            raise QlintError(f"--request {resource}={amount}: that is no quantity, such as 8, 500m or 16Gi")
    queues = {
        each.ref
        for cluster in clusters
        for each in cluster.manifests
        if each.ref.kind in kinds.ALL_QUEUE_KINDS
    }
    if namespace:
        queues = {ref for ref in queues if ref.namespace in ("", namespace)}
    wanted = _meant(question.queue, queues, has_namespace=bool(namespace))
    asked = []
    for cluster in clusters:
        if queue := next((each.ref for each in cluster.manifests if each.ref in wanted), None):
            asked.append(_ask(cluster, queue, question))
    return asked


def _meant(name: str, queues: set[Ref], *, has_namespace: bool) -> set[Ref]:
    """LocalQueues often bear their ClusterQueue's name. A namespace chooses between the two."""
    exact = {ref for ref in queues if ref.name == name and bool(ref.namespace) == has_namespace}
    return look_up(name, exact or queues)


def _ask(cluster: Cluster, queue: Ref, question: Question) -> Cluster:
    manifests = list(cluster.manifests)
    namespace = queue.namespace or cluster.settings.namespace or "default"
    template = _pod_template(question)
    if queue.kind.group == kinds.VOLCANO:
        name = f"namespace/{queue.name}" if queue.namespace else queue.name
        task = {"name": "main", "replicas": question.pods, "template": template}
        made = [_object(f"{kinds.VOLCANO_BATCH}/v1alpha1", "Job", {"queue": name, "tasks": [task]})]
    else:
        pod_set = {"name": "main", "count": question.pods, "template": template}
        made = [
            _object(
                _KUEUE_API,
                "Workload",
                {"queueName": queue.name if queue.namespace else NAME, "podSets": [pod_set]},
            )
        ]
    if queue.kind == kinds.CLUSTER_QUEUE:
        made.insert(0, _object(_KUEUE_API, "LocalQueue", {"clusterQueue": queue.name}))
        if not cluster.settings.namespace:
            manifests = [_open_to_all(each) if each.ref == queue else each for each in manifests]
    first = max(manifest.order for manifest in manifests) + 1
    manifests += [identify(Document(data, _ORIGIN), first + n, namespace) for n, data in enumerate(made)]
    return replace(cluster, manifests=manifests)


def _object(api_version: str, kind: str, spec: Data) -> Data:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": NAME}, "spec": spec}


def _pod_template(question: Question) -> Data:
    amounts = dict(question.requests)
    spec = {
        "restartPolicy": "Never",
        "containers": [
            {"name": "main", "image": "any", "resources": {"requests": amounts, "limits": amounts}}
        ],
        "nodeSelector": dict(question.node_selector),
        "tolerations": [{"key": key, "operator": "Exists"} for key in question.tolerated_keys],
    }
    return {"spec": spec}


def _open_to_all(queue: Manifest) -> Manifest:
    """With no namespace given, the job comes from one that the queue selects."""
    if "namespaceSelector" not in queue.spec:
        return queue
    return replace(queue, data={**queue.data, "spec": {**queue.spec, "namespaceSelector": {}}})
