"""Apply a cluster's manifests as the API server would take them."""

from collections.abc import Sequence

from qlint.core.cluster import Cluster
from qlint.core.manifests import Manifest
from qlint.store.objects import Store, Webhook


def apply(cluster: Cluster, webhooks: Sequence[Webhook]) -> Store:
    store = Store(cluster)
    for manifest in sorted(cluster.manifests, key=_is_workload):
        refusals = tuple(refusal for hook in webhooks for refusal in hook.validate(manifest, store))
        if refusals:
            store.refuse(manifest, refusals)
        if all(refusal.doubt for refusal in refusals):
            store.add(manifest)
    return store


def _is_workload(manifest: Manifest) -> bool:
    kind = manifest.ref.kind
    return (
        kind.name.endswith(("Job", "Set", "Pod", "PodGroup", "Workload", "Deployment"))
        or kind.group == "ray.io"
    )
