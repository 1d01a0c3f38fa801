"""Jobs that never reach a queue."""

from collections import defaultdict
from collections.abc import Iterator

from qlint.core.manifests import UNSET_NAMESPACE, Ref
from qlint.core.wording import listed
from qlint.kueue.causes import LocalQueueMissing
from qlint.kueue.queues import LocalQueue
from qlint.plugin import Analysis, Manifest, Problem, Proposal, SetValue, rule
from qlint_rules.kueue._dangling import absent, dangling_problem, missing
from qlint_rules.kueue._samples import QUEUES, documents, job


@rule(
    name="queue-missing",
    severity="error",
    summary="A job names a LocalQueue that its namespace does not have.",
    why="""Kueue suspends the job and leaves it so. The label `kueue.x-k8s.io/queue-name` must name a
LocalQueue in the job's own namespace: neither a ClusterQueue nor another namespace's LocalQueue will do.

If LocalQueues are made at run time, by Kyverno for instance, declare them in qlint's configuration.
""",
    failing=documents(QUEUES, job(queue="mian")),
    passing=documents(QUEUES, job()),
)
def queue_missing(analysis: Analysis) -> Iterator[Problem]:
    model = analysis.kueue.model
    by_namespace: dict[str, list[LocalQueue]] = defaultdict(list)
    for ref, queue in model.local_queues.items():
        by_namespace[ref.namespace].append(queue)

    def within_reach(target: Ref) -> list[LocalQueue]:
        if target.namespace == UNSET_NAMESPACE:
            return list(model.local_queues.values())
        return by_namespace[target.namespace] + by_namespace[UNSET_NAMESPACE]

    def names(target: Ref) -> list[str]:
        return list(dict.fromkeys(queue.name for queue in within_reach(target)))

    for gap in missing(analysis, LocalQueueMissing, names):
        name, namespace = gap.target.name, gap.target.namespace
        leading_there = [queue.name for queue in within_reach(gap.target) if queue.cluster_queue == name]
        notes, moves = [], []
        if name in model.cluster_queues:
            way = f"; {listed(leading_there, 'or')} leads to it" if leading_there else ""
            notes.append(f"{name} is a ClusterQueue, and a job must name a LocalQueue{way}")
        if namesakes := model.namesakes.get(name):
            homes = listed(queue.manifest.ref.namespace for queue in namesakes)
            notes.append(f"there is a LocalQueue {name} in {homes}, but each serves only its own namespace")
            moves = [_move(gap.subject, namesakes[0])] if len(namesakes) == len(gap.causes) == 1 else []
        elif not gap.candidates:
            notes.append("the namespace has no LocalQueue at all")
        place = "" if namespace == UNSET_NAMESPACE else f" for namespace {namespace}"
        yield dangling_problem(
            gap._replace(meant=leading_there[0]) if leading_there else gap,
            f"{gap.subject.ref.title} names LocalQueue {name}, which {absent(gap)}{place}",
            notes,
            moves,
        )


def _move(owner: Manifest, queue: LocalQueue) -> Proposal:
    namespace = queue.manifest.ref.namespace
    return Proposal(
        f"move it to namespace {namespace}", (SetValue(owner, ("metadata", "namespace"), namespace),)
    )
