"""Which objects are qlint's business. It is no general schema checker."""

from typing import Any

from qlint.core import kinds
from qlint.core.manifests import Manifest, Ref
from qlint.store.objects import Store
from qlint_schemas.catalog import is_built_in

_SCHEDULER_GROUPS = (kinds.KUEUE, kinds.VOLCANO, kinds.VOLCANO_BATCH)
_SUPPORTING = frozenset(
    {kinds.NAMESPACE, kinds.NODE, kinds.LIMIT_RANGE, kinds.RESOURCE_QUOTA, kinds.RUNTIME_CLASS}
    | {kinds.PRIORITY_CLASS, kinds.TRAINING_RUNTIME, kinds.CLUSTER_TRAINING_RUNTIME}
    | {kinds.QUEUE, kinds.NAMESPACE_QUEUE}
)
_KEY_SIGNS = (
    "kueue.x-k8s.io/",
    "kueue.openshift.io/",
    "volcano.sh/",
    "scheduling.k8s.io/",
    "schedulingGroup",
)


def is_schedulers_own(kind: kinds.Kind) -> bool:
    return kind.group in _SCHEDULER_GROUPS or kind in kinds.GANG_KINDS


def is_third_party(kind: kinds.Kind) -> bool:
    """Its operator has releases of its own, and qlint does not know which one runs."""
    return not is_built_in(kind.group) and not is_schedulers_own(kind)


def is_workload(kind: kinds.Kind) -> bool:
    """Of the kinds that have a schema: it runs Pods, or groups them."""
    return kind == kinds.KUEUE_WORKLOAD if kind.group == kinds.KUEUE else kind not in _SUPPORTING


def concerns_queues(manifest: Manifest, store: Store) -> bool:
    kind = manifest.ref.kind
    if store.settings.scope == "complete" or is_schedulers_own(kind):
        return True
    if is_workload(kind) and store.get(Ref(kinds.LOCAL_QUEUE, "default", manifest.ref.namespace)):
        return True
    pending: list[Any] = [manifest.data]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if "volcano" in str(value.get("schedulerName")) or any(map(_is_sign, value)):
                return True
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return False


def _is_sign(key: str) -> bool:
    return any(sign in key for sign in _KEY_SIGNS)
