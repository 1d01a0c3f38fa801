"""What a Workload in a dump of a live cluster holds already."""

from collections.abc import Iterator

from qlint.core.documents import Data
from qlint.core.fields import labels_at, list_at, map_at, maps_at, text_at, texts_at, value_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Unknown
from qlint.kube.quantities import parse_resources
from qlint.kueue.scheduler.contenders import Holding
from qlint.kueue.scheduler.domains import footprint, leaf_key
from qlint.kueue.scheduler.placement import Seat
from qlint.kueue.scheduler.quota import Account, Member
from qlint.kueue.scheduler.reading import Reading, counted
from qlint.kueue.workload import Workload


def admitted_to(manifest: Manifest) -> str:
    """The ClusterQueue in which it holds quota, or ""."""
    return text_at(manifest.data, "status", "admission", "clusterQueue")


def is_finished(manifest: Manifest) -> bool:
    return _condition(manifest, "Finished").get("status") == "True"


def created_at(manifest: Manifest) -> str:
    """Timestamps are RFC 3339 in UTC, so they sort as text."""
    return text_at(manifest.data, "metadata", "creationTimestamp")


def reserved_at(manifest: Manifest) -> str:
    return text_at(_condition(manifest, "QuotaReserved"), "lastTransitionTime")


def owner_names(manifest: Manifest) -> list[tuple[str, str, str]]:
    """The kind, namespace and name of each job that it stands for."""
    owners = maps_at(manifest.data, "metadata", "ownerReferences")
    return [(text_at(owner, "kind"), manifest.ref.namespace, text_at(owner, "name")) for owner in owners]


def holding_of(workload: Workload, member: Member, with_topology: frozenset[str]) -> Holding:
    """What the queue no longer lists is left out: nobody contends for it."""
    charges: dict[Account, int] = {}
    seats: list[Seat] = []
    pod_sets = {pod_set.name: pod_set for pod_set in workload.pod_sets}
    for assigned in maps_at(workload.owners[0].data, "status", "admission", "podSetAssignments"):
        flavors = labels_at(assigned, "flavors")
        for resource, amount in parse_resources(map_at(assigned, "resourceUsage")).items():
            account = member.accounts.get((flavors.get(resource, ""), resource))
            if account and not isinstance(amount, Unknown):
                charges[account] = charges.get(account, 0) + counted(max(amount, 0), resource)
        pod_set = pod_sets.get(text_at(assigned, "name", default="main"))
        placed_in = sorted(with_topology.intersection(flavors.values()))
        if pod_set and placed_in:
            each, placement = (
                footprint(pod_set.template, Reading(hopeful=True)),
                map_at(assigned, "topologyAssignment"),
            )
            levels = texts_at(placement, "levels")
            seats += [
                Seat(leaf_key(placed_in[0], levels, values), each, n) for values, n in _domains(placement)
            ]
    return Holding(charges, seats)


def _domains(placement: Data) -> Iterator[tuple[tuple[str, ...], int]]:
    """v1beta1 lists the domains one by one, and v1beta2 packs them into slices."""
    for domain in maps_at(placement, "domains"):
        yield texts_at(domain, "values"), _whole(domain.get("count"))
    for part in maps_at(placement, "slices"):
        levels, counts = maps_at(part, "valuesPerLevel"), list_at(part, "podCounts", "individual")
        size = max([1, len(counts), *(len(list_at(level, "individual", "roots")) for level in levels)])
        for index in range(size):
            count = value_at(counts, index) if counts else value_at(part, "podCounts", "universal")
            yield tuple(_value(level, index) for level in levels), _whole(count)


def _value(level: Data, index: int) -> str:
    parts = map_at(level, "individual")
    root = text_at(parts, "roots", index)
    return text_at(level, "universal") or text_at(parts, "prefix") + root + text_at(parts, "suffix")


def _whole(count: object) -> int:
    return max(count, 0) if type(count) is int else 0


def _condition(manifest: Manifest, name: str) -> Data:
    conditions = maps_at(manifest.data, "status", "conditions")
    return next((condition for condition in conditions if condition.get("type") == name), {})
