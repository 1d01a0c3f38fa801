"""Which inputs concern queues, judged from their bytes. In real repositories, about one file in 25 does."""

import re
from collections.abc import Iterable

from qlint.core.documents import Data, Document
from qlint.core.fields import text_at

_QUEUE_SIGNS = re.compile(
    rb"""kueue\.x-k8s\.io | kueue\.openshift\.io | /kueue[:@] | kueue-controller-manager
      | volcano\.sh\b | volcano-scheduler | volcano-admission | volcanosh/
      | schedulerName"?:\s*["']?volcano | scheduler-name"?:\s*["']?volcano
      | workload\.codeflare\.dev/ | scheduling\.k8s\.io/(?:v1alpha|v1beta|group-name) | schedulingGroup
      | CompositePodGroup""",
    re.VERBOSE,
)


def concerns_queues(content: bytes) -> bool:
    if b"kueue.x-k8s.io" in content or b"volcano.sh/" in content:
        return True
    hints = (b"kueue", b"volcano", b"scheduling", b"codeflare")
    return any(hint in content for hint in hints) and _QUEUE_SIGNS.search(content) is not None


_SUPPORTING = "Namespace Node LimitRange PriorityClass RuntimeClass ResourceQuota TrainingRuntime ClusterTrainingRuntime DataScienceCluster Role ClusterRole RoleBinding ClusterRoleBinding"
SUPPORTING_KINDS = frozenset(_SUPPORTING.split())
_WORKLOADS = "Pod Job CronJob Deployment ReplicaSet StatefulSet DaemonSet RayCluster RayJob RayService JobSet LeaderWorkerSet PyTorchJob TFJob MPIJob XGBoostJob PaddleJob JAXJob TrainJob SparkApplication AppWrapper"
WORKLOAD_KINDS = frozenset(_WORKLOADS.split())


def captures_unlabelled(documents: Iterable[Document]) -> bool:
    return any(_captures(document.data) for document in documents)


def _captures(data: Data) -> bool:
    return data.get("kind") == "LocalQueue" and text_at(data, "metadata", "name") == "default"
