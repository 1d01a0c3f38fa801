"""Whether a workload's queue takes it at all."""

from collections.abc import Iterator
from typing import Literal

from qlint.core import kinds
from qlint.core.manifests import Ref
from qlint.core.outcomes import Outcome
from qlint.core.unknown import has_placeholder
from qlint.volcano.causes import (
    DefaultQueueShut,
    Fault,
    QueueMissing,
    QueueNotLeaf,
    Ruling,
    weigh,
)
from qlint.volcano.gang import Gang, QueueName
from qlint.volcano.names import DEFAULT
from qlint.volcano.queues import PARENT, Queue
from qlint.volcano.state import ClusterState
from qlint.volcano.webhooks import gate_off


class Entry:
    """The webhooks check a Job's queue, and then that of every PodGroup, whoever makes it."""

    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self._tree = state.tree
        self._installation = state.model.installation
        self._not_leaves: dict[Ref, QueueNotLeaf] = {}

    def check(self, gang: Gang) -> tuple[Ruling, Outcome | None]:
        """The ruling, and the outcome if it keeps the gang from the scheduler."""
        manifest, runs = gang.manifest, self._installation.runs
        as_job = gang.form in ("job", "cron-job") and runs("/jobs/validate", manifest.ref.namespace)
        as_group = runs("/podgroups/validate", manifest.ref.namespace)
        faults = list(self._faults(gang.named_queue, "job")) if as_job else []
        refused = weigh(faults).failed if gang.form == "job" else gang.form == "pod-group" and as_group
        if not as_job or (gang.queue is not gang.named_queue and not refused):
            faults += self._faults(gang.queue, "group" if as_group else None)
        ruling = weigh(faults)
        if not ruling.failed and gang.queue.ref in self._tree.queues:
            return ruling, None
        if not refused:
            ruling = weigh((*faults, *gang.holds))
        return ruling, ruling.outcome(manifest, "unknown", "rejected" if refused else "blocked")

    def awaited(self, gang: Gang) -> Ref | None:
        """The declared queue that is absent now, and whose arrival may let the gang in."""
        queue = self._tree.queues.get(gang.queue.ref)
        absent = self._state.readiness.of(queue).gap if queue else gang.queue.ref
        return absent if absent in self._state.model.queues else None

    def _faults(self, name: QueueName, webhook: Literal["job", "group"] | None) -> Iterator[Fault]:
        """With no webhook, a queue that is absent or not ready still runs nothing."""
        ref, tree = name.ref, self._tree
        queue = tree.queues.get(ref)
        if queue is None:
            yield from tree.why_absent(ref) or [self._missing(name)]
            return
        ruling = self._state.readiness.of(queue).ruling
        yield from ruling.faults
        gated = "admission" not in self._installation.ungated
        if queue.is_local and not gated:
            yield gate_off(self._installation, "admission", queue.manifest)
        elif webhook and not ruling.failed:
            # Child Queues keep out Jobs alone.
            has_queues = len(tree.children(ref)) > tree.local_children[ref]
            if (gated and tree.local_children[ref]) or (webhook == "job" and has_queues):
                yield self._not_leaf(name, queue)

    def _missing(self, name: QueueName) -> Fault:
        ref = name.ref
        if ref.kind == kinds.NAMESPACE_QUEUE and "admission" in self._installation.ungated:
            return gate_off(self._installation, "admission", name.source)
        malformed = "/" in ref.name and not has_placeholder(ref.name)
        doubt = None if malformed else self._tree.doubt(ref)
        return QueueMissing(subject=name.source, path=name.path, target=ref, doubt=doubt)

    def _not_leaf(self, name: QueueName, queue: Queue) -> Fault:
        children = self._tree.children(queue.ref)
        certain = next((child for child in children if child.ref not in self._tree.doubts), None)
        doubt = None if certain else weigh(self._tree.doubts[children[0].ref]).doubt
        if queue.ref == DEFAULT:
            return DefaultQueueShut(subject=(certain or children[0]).manifest, path=PARENT, doubt=doubt)
        cause = QueueNotLeaf(subject=name.source, path=name.path, queue=queue, doubt=doubt)
        return self._not_leaves.setdefault(queue.ref, cause)
