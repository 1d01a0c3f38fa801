"""What one queue of a tree needs of the others, and when it can change what they get."""

from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Any
from zlib import crc32

from qlint.analysis import Analysis
from qlint.core import kinds
from qlint.core.fields import maps_at, text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Verdict
from qlint.kube.quantities import format_quantity
from qlint.kueue.scheduler.quota import Member

KUEUE_KINDS = (kinds.CLUSTER_QUEUE, kinds.COHORT)
TREE_KINDS = (*KUEUE_KINDS, kinds.QUEUE, kinds.NAMESPACE_QUEUE)

_PARENT_FIELDS = ("cohortName", "cohort", "parentName", "parent")
_RESERVING_FIELDS = ("guarantee", "deserved")
_GROUP_SIZE = 16
"""The most resources in a group that every supported release takes."""


def parent_named(queue: Manifest) -> tuple[str, ...]:
    return tuple(text_at(queue.spec, field) for field in _PARENT_FIELDS)


def counts_in_tree(queue: Manifest, verdict: Verdict | None) -> bool:
    """Kueue's queues lend even while they are inactive. Volcano's reserve nothing until they are ready."""
    return verdict in (("ready", "accepted", "not-ready") if queue.ref.kind in KUEUE_KINDS else ("ready",))


def shared_terms(queue: Manifest) -> Any:
    """All by which it bears on its siblings and cousins."""
    if queue.ref.kind not in KUEUE_KINDS:
        return [queue.spec.get(field) for field in (*_RESERVING_FIELDS, "weight")]
    quotas = (
        (
            text_at(flavor, "name"),
            text_at(quota, "name"),
            quota.get("nominalQuota"),
            quota.get("lendingLimit"),
        )
        for group in maps_at(queue.spec, "resourceGroups")
        for flavor in maps_at(group, "flavors")
        for quota in maps_at(flavor, "resources")
    )
    # Only a Cohort's borrowing limit binds others, and those hang from it.
    return sorted(quotas, key=lambda quota: quota[:2])


def companions(analysis: Analysis, queue: Ref) -> Iterator[Ref]:
    """The children of `queue` without which it, or another of its children, may fare differently."""
    children = analysis.graph.children(queue)
    if queue.kind == kinds.COHORT:
        member = analysis.kueue.fitting.wary.members.get(queue)
        if member is None or _is_in_doubt(member):
            yield from children
    elif queue.kind in TREE_KINDS:
        yield from children[:1]  # A queue with a child takes no jobs.
        for child in children:
            stored = analysis.store.get(child)
            if stored and any(field in stored.spec for field in _RESERVING_FIELDS):
                yield child


def stand_ins(analysis: Analysis, kept: Set[Ref]) -> Iterator[Manifest]:
    """ClusterQueues that lend each kept cohort as much as its members that are left out.

    On an idle cluster that is all that a queue sees of the others, so a tree of any size shrinks to one path.
    """
    for ref in sorted(each for each in kept if each.kind == kinds.COHORT):
        cohort = analysis.kueue.fitting.wary.members.get(ref)
        left_out = [child for child in cohort.children if child.ref not in kept] if cohort else []
        lent: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for child in left_out:
            for (flavor, resource), account in child.accounts.items():
                lent[flavor][resource] += account.subtree - account.local
        for flavor, amounts in lent.items():
            sample = next(iter(analysis.kueue.model.cluster_queues.values())).manifest
            listing = list(amounts.items())
            for start in range(0, len(listing), _GROUP_SIZE):
                yield _lender(sample, ref.name, flavor, dict(listing[start : start + _GROUP_SIZE]))


def _is_in_doubt(cohort: Member) -> bool:
    return bool(cohort.root.doubt) or any(account.doubt for account in cohort.root.accounts.values())


def _lender(sample: Manifest, cohort: str, flavor: str, amounts: dict[str, int]) -> Manifest:
    name = f"lender-{crc32(repr((cohort, flavor, *amounts)).encode()):x}"
    quotas = [{"name": resource, "nominalQuota": format_quantity(lent)} for resource, lent in amounts.items()]
    spec = {
        "cohort" if sample.version == "v1beta1" else "cohortName": cohort,
        "resourceGroups": [
            {"coveredResources": list(amounts), "flavors": [{"name": flavor, "resources": quotas}]}
        ],
    }
    data = {
        "apiVersion": sample.api_version,
        "kind": "ClusterQueue",
        "metadata": {"name": name},
        "spec": spec,
    }
    ref = Ref(kinds.CLUSTER_QUEUE, name)
    return Manifest(ref, sample.api_version, data, sample.origin, sample.order, context=True)
