"""The Pods that Kubernetes' own workload kinds make."""

from msgspec import Struct

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import count_or, map_at, text_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count, Unknown, smaller
from qlint.kube.pods import job_pod_count

TEMPLATE_PATHS: dict[kinds.Kind, KeyPath] = {
    kinds.POD: (),
    kinds.JOB: ("spec", "template"),
    kinds.CRON_JOB: ("spec", "jobTemplate", "spec", "template"),
    kinds.DEPLOYMENT: ("spec", "template"),
    kinds.REPLICA_SET: ("spec", "template"),
    kinds.STATEFUL_SET: ("spec", "template"),
    kinds.DAEMON_SET: ("spec", "template"),
}
ONE_BY_ONE: KeyPath = ("spec", "podManagementPolicy")
"""What counts the Pods of a StatefulSet that makes each only once the last is ready."""


class PodCount(Struct, frozen=True):
    count: Count
    path: KeyPath
    """The field that sets it, written or not."""


def pods_at_once(manifest: Manifest) -> PodCount:
    """How many Pods exist before any of them is ready. A Job's `suspend` is the caller's to mind."""
    kind = manifest.ref.kind
    if kind == kinds.POD:
        return PodCount(1, ())
    if kind == kinds.DAEMON_SET:
        return PodCount(Unknown("a DaemonSet's Pods depend on the Nodes"), ())
    if kind in (kinds.JOB, kinds.CRON_JOB):
        path = TEMPLATE_PATHS[kind][:-1]
        count, field = job_pod_count(map_at(manifest.data, *path))
        return PodCount(count, (*path, field))
    replicas = count_or(1, manifest.spec, "replicas")
    in_order = text_at(manifest.spec, "podManagementPolicy", default="OrderedReady") == "OrderedReady"
    if kind == kinds.STATEFUL_SET and in_order and replicas not in (0, 1):
        return PodCount(smaller(replicas, 1), ONE_BY_ONE)
    return PodCount(replicas, ("spec", "replicas"))
