"""A workload's way to its ClusterQueue, and everything on that way that can stop it."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from qlint.core import limits
from qlint.core.manifests import UNSET_NAMESPACE, Manifest
from qlint.core.outcomes import Cause, Outcome
from qlint.core.unknown import Unknown
from qlint.kueue import causes
from qlint.kueue.fitting import Fitting, Judgement, common_ground
from qlint.kueue.model import Model, local_queue_ref
from qlint.kueue.queues import ClusterQueue, LocalQueue
from qlint.kueue.readiness import absence, hindrances_of
from qlint.kueue.workload import Workload
from qlint.store.namespaces import selects_namespace

_Hindrance = Cause | Unknown


class _Way(Struct, frozen=True):
    """From one namespace through one LocalQueue."""

    queue: ClusterQueue | None
    hindrances: tuple[_Hindrance, ...]
    open: bool
    """Whether the fit is worth judging: nothing is in the way for sure, or only a deliberate stop."""


class Router:
    def __init__(self, model: Model, fitting: Fitting, outcome_of: Callable[[Manifest], Outcome]) -> None:
        self._model = model
        self._fitting = fitting
        self._outcome_of = outcome_of
        self._ways: dict[tuple[LocalQueue, str], _Way] = {}

    def judge(self, workload: Workload) -> Judgement:
        judgement = self._by_queue(workload) if workload.queue else Judgement("unknown")
        if workload.unsettled is not None:
            # What Kueue would build is open, so only the queue's own faults say anything.
            doubt = workload.unsettled.reason
            found = (*workload.holds, *judgement.causes)
            kept = [
                replace(one, doubt=doubt) if one.subject in workload.owners and not one.doubt else one
                for one in found
            ]
            return Judgement("unknown", tuple(kept), doubt, judgement.queue)
        return _hindered(judgement, workload.holds)

    def _by_queue(self, workload: Workload) -> Judgement:
        local_queues = self._model.queues_for(workload)
        if not local_queues:
            owner, target = workload.owners[0], local_queue_ref(workload)
            missing = absence(self._model.store, causes.LocalQueueMissing, owner, workload.queue_path, target)
            return _hindered(Judgement("unknown"), missing)
        if len(local_queues) > limits.NAMESAKES:
            return Judgement("unknown", reason=_homeless(workload, len(local_queues)))
        if len(local_queues) > 1:
            return _agreement(workload, [self._through(workload, local) for local in local_queues])
        (local,) = local_queues
        judgement = self._through(workload, local)
        if local.manifest.ref.namespace == UNSET_NAMESPACE != workload.namespace:
            doubt = f"LocalQueue {local.name} names no namespace, so it may not be in {workload.namespace}"
            kept = [replace(one, doubt=doubt) for one in judgement.causes if isinstance(one, causes.Misfit)]
            return Judgement("unknown", tuple(kept), doubt, judgement.queue)
        return judgement

    def _through(self, workload: Workload, local: LocalQueue) -> Judgement:
        namespace = (
            local.manifest.ref.namespace if workload.namespace == UNSET_NAMESPACE else workload.namespace
        )
        if (way := self._ways.get((local, namespace))) is None:
            way = self._ways[local, namespace] = self._way(local, namespace)
        if way.queue and way.open and workload.created and workload.unsettled is None:
            return _hindered(self._fitting.judge(workload, way.queue), way.hindrances)
        return _hindered(Judgement("unknown", queue=way.queue), way.hindrances)

    def _way(self, local: LocalQueue, namespace: str) -> _Way:
        hindrances = hindrances_of(self._outcome_of(local.manifest))
        queue = self._model.cluster_queues.get(local.cluster_queue)
        if queue:
            hindrances += self._outcome_of(queue.manifest).causes
            hindrances += self._selection(queue, namespace)
        sure = [one for one in hindrances if isinstance(one, Cause) and not one.doubt]
        is_open = all(isinstance(one, causes.QueueStopped) for one in sure)
        return _Way(queue, tuple(dict.fromkeys(hindrances)), is_open)

    def _selection(self, queue: ClusterQueue, namespace: str) -> Iterator[_Hindrance]:
        manifest, path = queue.manifest, ("spec", "namespaceSelector")
        if queue.namespace_selector is None:
            yield causes.NamespaceSelectorMissing(subject=manifest, path=path)
            return
        selected = selects_namespace(queue.namespace_selector, namespace, self._model.store)
        if isinstance(selected, Unknown):
            yield selected
        elif not selected:
            yield causes.NamespaceNotSelected(subject=manifest, path=path, queue=queue, namespace=namespace)


def _hindered(judgement: Judgement, hindrances: Sequence[_Hindrance]) -> Judgement:
    if not hindrances:
        return judgement
    found = [one for one in hindrances if isinstance(one, Cause)]
    everything = tuple(dict.fromkeys((*found, *judgement.causes)))
    if judgement.verdict == "blocked" or any(not cause.doubt for cause in found):
        return Judgement("blocked", everything, queue=judgement.queue)
    first = hindrances[0]
    return Judgement(
        "unknown", everything, first.reason if isinstance(first, Unknown) else first.doubt, judgement.queue
    )


def _homeless(workload: Workload, namesakes: int) -> str:
    return f"it names no namespace, and {namesakes} namespaces have a LocalQueue {workload.queue}"


def _agreement(workload: Workload, judgements: Sequence[Judgement]) -> Judgement:
    """Of a workload that names no namespace, over all the LocalQueues that it may reach."""
    first = judgements[0]
    doubt = _homeless(workload, len(judgements))
    if any(other.verdict != first.verdict for other in judgements):
        return Judgement("unknown", reason=f"{doubt} that treat it differently")
    if first.verdict == "admitted":
        return reduce(
            lambda one, other: one if one is other else common_ground(one, other, doubt), judgements
        )
    return first if all(other.queue is first.queue for other in judgements) else replace(first, queue=None)
