"""OpenShift AI's own webhook, which demands a queue label in the namespaces that Kueue manages."""

from collections.abc import Iterator

from qlint.core.manifests import UNSET_NAMESPACE, Manifest
from qlint.kueue import keys
from qlint.kueue.installation import Installation
from qlint.kueue.management import default_queue_ref, manages_namespace, read_job, webhook_sees
from qlint.kueue.refusals import KueueRefusal, QueueLabelRequired
from qlint.store.objects import Store
from qlint_schemas.releases.openshift import AI_LABEL_CHECKED_KINDS


def label_refusals(manifest: Manifest, store: Store, installation: Installation) -> Iterator[KueueRefusal]:
    platform, namespace = installation.openshift_ai, manifest.ref.namespace
    if (
        platform is None
        or platform.checks_queue_label is False
        or manifest.ref.kind.name not in AI_LABEL_CHECKED_KINDS
    ):
        return
    if manifest.labels.get(keys.QUEUE_NAME) or namespace == UNSET_NAMESPACE:
        return
    if manages_namespace(namespace, store, installation) is not True:
        return
    doubt = None if platform.checks_queue_label else "from 3.4 it does not; set the OpenShift AI version"
    # Kueue's mutating webhook comes first, and adds the label where a LocalQueue is named default.
    job = read_job(manifest, store, installation)
    if job and webhook_sees(job) is True:
        if job.queue:
            return
        doubt = doubt or store.doubt(default_queue_ref(namespace))
    yield QueueLabelRequired(
        subject=manifest,
        path=("metadata", "labels"),
        detail=f"OpenShift AI demands the label {keys.QUEUE_NAME} in namespace {namespace}",
        doubt=doubt,
    )
