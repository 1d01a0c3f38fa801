"""Which objects are qlint's business. It is no general schema checker."""

import json

from qlint import relevance
from qlint.core import kinds
from qlint.core.manifests import Manifest, Ref
from qlint.store.objects import Store
from qlint_schemas.catalog import is_built_in

SCHEDULER_GROUPS = (kinds.KUEUE, kinds.VOLCANO, kinds.VOLCANO_BATCH)
_SUPPORTING = frozenset(
    {kinds.NAMESPACE, kinds.NODE, kinds.LIMIT_RANGE, kinds.RESOURCE_QUOTA, kinds.RUNTIME_CLASS}
    | {kinds.PRIORITY_CLASS, kinds.TRAINING_RUNTIME, kinds.CLUSTER_TRAINING_RUNTIME}
    | {kinds.QUEUE, kinds.NAMESPACE_QUEUE}
)


def is_schedulers_own(kind: kinds.Kind) -> bool:
    return kind.group in SCHEDULER_GROUPS or kind in kinds.GANG_KINDS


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
    return relevance.concerns_queues(json.dumps(manifest.data).encode())
