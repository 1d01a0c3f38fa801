"""Queues, flavors and topologies that Kueue's webhooks and CEL rules refuse."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from qlint.core.fields import list_at, texts_at
from qlint.core.kinds import COHORT
from qlint.core.wording import counted, listed
from qlint.kueue import refusals
from qlint.plugin import Analysis, Append, Manifest, Mark, Problem, Proposal, Remove, Reorder, rule
from qlint_rules.kueue._refused import plain_proposals, refusal_problem, refused
from qlint_rules.kueue._samples import cluster_queue, documents, flavor, kueue_object

_CPU, _MEMORY = "{name: cpu, nominalQuota: 8}", "{name: memory, nominalQuota: 32Gi}"
_BORROWING_CPU = "{name: cpu, nominalQuota: 8, borrowingLimit: 0}"


def _queue(*quotas: str, spec: str = "") -> str:
    lines = (
        "  - coveredResources: [cpu, memory]",
        "    flavors:",
        "      - name: standard",
        "        resources:",
    )
    return documents(
        flavor(), cluster_queue(spec, groups=(*lines, *(f"          - {one}" for one in quotas)))
    )


@rule(
    name="resources-out-of-order",
    severity="error",
    summary="A flavor lists its resources in another order than `coveredResources`.",
    why="""Kueue's webhook compares the two lists place by place, and refuses the ClusterQueue or Cohort. The
schema does not, so a schema checker passes it. The order has no other meaning, and the fix is safe.
""",
    failing=_queue(_MEMORY, _CPU),
    passing=_queue(_CPU, _MEMORY),
)
def resources_out_of_order(analysis: Analysis) -> Iterator[Problem]:
    by_holder: dict[Manifest, list[refusals.ResourcesOutOfOrder]] = defaultdict(list)
    stopped: dict[Manifest, Sequence[Manifest]] = {}
    for refusal, affected in analysis.causes(refusals.ResourcesOutOfOrder):
        by_holder[refusal.subject].append(refusal)
        stopped[refusal.subject] = affected
    for holder, (first, *others) in by_holder.items():
        covered, place = (*first.path[:3], "coveredResources"), first.path[-2]
        expected = texts_at(holder.data, *covered)[int(place)]
        related = [Mark(holder, (*covered, place), "the order is set here")]
        related += [Mark(holder, other.path, "also out of order") for other in others]
        reorder = partial(_reorder, (first, *others))
        yield refusal_problem(first, stopped[holder], f"{expected} belongs here", reorder, related)


def _reorder(faults: Sequence[refusals.ResourcesOutOfOrder]) -> Iterator[Proposal]:
    edits = tuple(Reorder(fault.subject, fault.path[:-2], fault.order) for fault in faults)
    yield Proposal("put the resources in the order of coveredResources", edits, safe=True)


@rule(
    name="resource-group-invalid",
    severity="error",
    summary="A resource group breaks one of Kueue's rules.",
    why="""The ClusterQueue or Cohort is refused. Each flavor needs one quota for each covered resource and
no other; a resource or a flavor can be in one group only; no amount is negative; and a ClusterQueue lends
no more than its `nominalQuota`. There are also limits on size, which depend on the release.
""",
    failing=_queue(_CPU),
    passing=_queue(_CPU, _MEMORY),
)
def resource_group_invalid(analysis: Analysis) -> Iterator[Problem]:
    return refused(analysis, refusals.ResourceGroupInvalid, proposals=_mend_group)


def _mend_group(refusal: refusals.ResourceGroupInvalid) -> Iterator[Proposal]:
    yield from plain_proposals(refusal)
    subject, path = refusal.subject, refusal.path
    if refusal.missing:
        names = [*(quota.get("name") for quota in list_at(subject.data, *path)), *refusal.missing]
        order = tuple(map(names.index, texts_at(subject.data, *path[:3], "coveredResources")))
        added = [Append(subject, path, {"name": name, "nominalQuota": 0}) for name in refusal.missing]
        sorting = [] if list(order) == sorted(order) else [Reorder(subject, path, order)]
        yield Proposal(f"add a quota of 0 for {listed(refusal.missing)}", (*added, *sorting))


@rule(
    name="limit-without-cohort",
    severity="error",
    summary="A borrowing or lending limit is set where there is nobody to borrow from or lend to.",
    why="""Kueue refuses `borrowingLimit` and `lendingLimit` on a ClusterQueue with no cohort, and on a Cohort
with no parent, even at 0. Name the cohort, or remove the limits.
""",
    failing=_queue(_BORROWING_CPU, _MEMORY),
    passing=_queue(_BORROWING_CPU, _MEMORY, spec="cohortName: campus"),
)
def limit_without_cohort(analysis: Analysis) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(refusals.LimitWithoutCohort):
        label = "needs a parent" if refusal.subject.ref.kind == COHORT else "needs a cohort"
        yield refusal_problem(refusal, affected, label, partial(_remove_limits, refusal))


def _remove_limits(refusal: refusals.LimitWithoutCohort) -> Iterator[Proposal]:
    what = f"its {counted(len(refusal.limits), 'limit')}" if refusal.limits[1:] else refusal.path[-1]
    yield Proposal(f"remove {what}", tuple(Remove(refusal.subject, path) for path in refusal.limits))


_BORROW = "borrowWithinCohort: {policy: LowerPriority}"


@rule(
    name="queue-policy-invalid",
    severity="error",
    summary="A queue's policies contradict each other, or have a value that Kueue refuses.",
    why="""The object is refused. `borrowWithinCohort` needs `reclaimWithinCohort`; a fungibility
`preference` needs `TryNextFlavor` for both policies; `onFlavors` can name only the queue's own flavors; the
namespace selector must be valid; and a fair-sharing weight is 0 or above `1n`. MultiKueue's objects are
checked here too.
""",
    failing=_queue(_CPU, _MEMORY, spec=f"preemption: {{{_BORROW}}}"),
    passing=_queue(_CPU, _MEMORY, spec=f"preemption: {{reclaimWithinCohort: Any, {_BORROW}}}"),
)
def queue_policy_invalid(analysis: Analysis) -> Iterator[Problem]:
    return refused(analysis, refusals.QueuePolicyInvalid)


@rule(
    name="flavor-invalid",
    severity="error",
    summary="A ResourceFlavor has a label, taint or toleration that Kueue refuses.",
    why="""The flavor is refused, and every ClusterQueue that lists it stays inactive. Labels, taints and
tolerations follow Kubernetes' rules, without the operators `Gt` and `Lt`. No two taints share key and effect,
and a flavor with a `topologyName` needs a node label.
""",
    failing=flavor("gpu", "nodeTaints: [{key: gpu, effect: NoScedule}]"),
    passing=flavor("gpu", "nodeTaints: [{key: gpu, effect: NoSchedule}]"),
)
def flavor_invalid(analysis: Analysis) -> Iterator[Problem]:
    return refused(analysis, refusals.FlavorInvalid)


def _topology(*levels: str) -> str:
    return kueue_object("Topology", "racks", "levels:", *(f"  - nodeLabel: {level}" for level in levels))


@rule(
    name="topology-invalid",
    severity="error",
    summary="A Topology repeats a level, or has the hostname anywhere but last.",
    why="""The Topology is refused, and every ClusterQueue with a flavor that names it stays inactive. Levels
go from the widest to the narrowest.
""",
    failing=_topology("kubernetes.io/hostname", "example.com/rack"),
    passing=_topology("example.com/rack", "kubernetes.io/hostname"),
)
def topology_invalid(analysis: Analysis) -> Iterator[Problem]:
    return refused(analysis, refusals.TopologyInvalid, proposals=_mend_levels)


def _mend_levels(refusal: refusals.TopologyInvalid) -> Iterator[Proposal]:
    yield from plain_proposals(refusal)
    if refusal.order:
        yield Proposal(
            "move the hostname last", (Reorder(refusal.subject, refusal.path[:-1], refusal.order),)
        )
