"""Topology-aware placement of a workload whose flavors are chosen."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from qlint.core.unknown import Unknown, unfilled
from qlint.kube.pods import PodTemplate
from qlint.kube.requests import pod_requests
from qlint.kube.taints import all_tolerated
from qlint.kueue.model import Model
from qlint.kueue.queues import MULTIKUEUE_CONTROLLER, PROVISIONING_CONTROLLER, ClusterQueue, Topology
from qlint.kueue.scheduler.demand import Demand, Option
from qlint.kueue.scheduler.domains import Domain, Fleet, Fleets, Footprint, LeafKey, footprint
from qlint.kueue.scheduler.packing import Packing, Shape, Tally
from qlint.kueue.scheduler.reading import Reading
from qlint.kueue.trials import Room
from qlint.kueue.workload import TopologyRequest

_Taken = defaultdict[LeafKey, Counter[str]]
_ANYWHERE = TopologyRequest(path=(), unconstrained=True)


class Seat(NamedTuple):
    leaf: LeafKey
    each: Footprint
    pods: int


class Unplaced(Struct, frozen=True):
    pod_set: int


class NoSingleTopology(Unplaced, frozen=True):
    flavors: tuple[str, ...]


class NothingAsked(Unplaced, frozen=True):
    """Kueue places such pods, and its last look at their Nodes then counts room for none."""


class Misordered(Unplaced, frozen=True):
    inner: str
    outer: str
    topology: Topology


class NoRoom(Unplaced, frozen=True):
    flavor: str
    room: Room


class Placer:
    def __init__(self, model: Model, hopeful: bool) -> None:
        self._model = model
        self._hopeful = hopeful
        self._fullest_first = model.installation.gate("TASProfileMixed")
        self.fleets = Fleets(model)
        self.doubts: dict[Demand, str] = {}
        """The demands that found no room and might have, had the inputs said more."""

    def place(self, demand: Demand, options: Sequence[Option], *, idle: bool) -> tuple[Seat, ...] | Unplaced:
        """`options` has the flavor of each need. Pod sets are placed in order, with no going back."""
        if any(entry.name not in self._model.flavors for entry in demand.queue.flavors()):
            return ()
        ties = self._ties(demand, options)
        if isinstance(ties, Unplaced):
            return ties
        seats: list[Seat] = []
        taken: _Taken = defaultdict(Counter)
        for (flavor, _), tie in sorted(ties.items(), key=lambda entry: entry[0][0]):
            found = self._place_tie(demand, tie, flavor, taken, idle)
            if isinstance(found, Unplaced):
                return found
            for leaf, each, pods in found:
                taken[leaf].update({name: amount * pods for name, amount in each.items()})
            seats += found
        return tuple(seats)

    def still_free(self, options: Sequence[Option], seats: Sequence[Seat]) -> bool:
        fleets = [self.fleets.of(option.flavor) for option in options if self._has_topology(option.flavor)]
        leaves = {leaf.key: leaf for fleet in fleets if fleet for leaf in fleet.levels[-1].values()}
        return all(
            _count_in(self._free(leaves[key], None, idle=False), each) >= pods for key, each, pods in seats
        )

    def _has_topology(self, name: str) -> bool:
        flavor = self._model.flavors.get(name)
        return bool(flavor and flavor.topology)

    def _ties(
        self, demand: Demand, options: Sequence[Option]
    ) -> dict[tuple[str, str | int], list[int]] | Unplaced:
        ties = defaultdict(list)
        for index in demand.placed:
            total, request = demand.totals[index], demand.pod_sets[index].topology
            assigned = [
                option.flavor
                for need, option in zip(demand.needs, options, strict=True)
                if index in need.pod_sets and (not total or not total.keys().isdisjoint(need.amounts))
            ]
            flavors = sorted(filter(self._has_topology, assigned))
            if len(flavors) != 1:
                return NoSingleTopology(index, tuple(flavors))
            if self._is_delayed(demand.queue, flavors[0]):
                continue
            if not pod_requests(demand.pod_sets[index].template) and demand.counts[index] != 0:
                return NothingAsked(index)
            ties[flavors[0], (request and request.group) or index].append(index)
        return ties

    def _is_delayed(self, queue: ClusterQueue, flavor: str) -> bool:
        """Placement then comes after the quota: on another cluster, or on Nodes that are yet to be made."""
        return any(
            check.controller == MULTIKUEUE_CONTROLLER
            or (check.controller == PROVISIONING_CONTROLLER and flavor in (use.flavors or (flavor,)))
            for use in queue.checks
            if (check := self._model.checks.get(use.name))
        )

    def _place_tie(
        self, demand: Demand, tie: list[int], flavor: str, taken: _Taken, idle: bool
    ) -> list[Seat] | Unplaced:
        topology = self._model.topologies.get(self._model.flavors[flavor].topology)
        if topology is None:
            return []
        counts = {index: 1 if isinstance(n := demand.counts[index], Unknown) else n for index in tie[:2]}
        index, *leaders = sorted(counts, key=lambda index: -counts[index])
        request = demand.pod_sets[index].topology or _ANYWHERE
        if misordered := _misordered(request, topology):
            return Misordered(index, *misordered, topology)
        fleet, reading = self.fleets.of(flavor), Reading(self._hopeful)
        if fleet is None:
            return []
        shape = self._shape(request, topology, counts[index], bool(leaders))
        unsettled = shape if isinstance(shape, Unknown) else demand.counts[index]
        doubt = unsettled.reason if isinstance(unsettled, Unknown) else fleet.doubt
        if doubt and self._hopeful:
            return []
        if isinstance(shape, Unknown):
            self.doubts[demand] = shape.reason
            return NoRoom(index, flavor, _room(fleet, request, counts[index], 0, 1, {}))
        template = demand.pod_sets[index].template
        each = footprint(template, reading)
        lead = footprint(demand.pod_sets[leaders[0]].template, reading) if leaders else None
        tallies, excluded = self._tally(fleet, template, each, lead, taken, idle, reading)
        packing = Packing(fleet, shape, tallies)
        portions = packing.pack()
        if portions is None:
            size = shape.slice_size
            room = _room(fleet, request, shape.count // size, packing.most_slices(), size, excluded)
            if doubt := doubt or reading.doubt:
                self.doubts[demand] = doubt
            return NoRoom(index, flavor, room)
        seats = [Seat(one.domain.key, each, one.pods) for one in portions if one.pods]
        return seats + [Seat(one.domain.key, lead, 1) for one in portions if one.leader and lead]

    def _shape(
        self, request: TopologyRequest, topology: Topology, count: int, leader: bool
    ) -> Shape | Unknown:
        levels = {level: index for index, level in enumerate(topology.levels)}
        asked = request.required or request.preferred
        layers = []
        for level, size in request.slices:
            if isinstance(size, Unknown) or level not in levels:
                return size if isinstance(size, Unknown) else unfilled(level)
            layers.append((levels[level], max(size, 1)))
        if asked and asked not in levels:
            return unfilled(asked)
        lowest = len(levels) - 1
        slice_level, slice_size = layers[0] if layers else (lowest, 1)
        return Shape(
            count=count,
            leader=leader,
            level=levels[asked] if asked else 0 if layers else lowest,
            mode="required" if request.required else "preferred" if asked else "unconstrained",
            slice_level=slice_level,
            slice_size=slice_size,
            inner_sizes={
                level: size
                for (outer, _), (inner, size) in pairwise(layers)
                for level in range(outer + 1, inner + 1)
            },
            fullest_first=self._fullest_first and not asked,
        )

    def _tally(
        self,
        fleet: Fleet,
        template: PodTemplate,
        each: Footprint,
        lead: Footprint | None,
        taken: _Taken,
        idle: bool,
        reading: Reading,
    ) -> tuple[dict[Domain, Tally], Counter[str]]:
        """What each leaf holds, and how many hold nothing for each reason."""
        tallies, excluded = {}, Counter[str]()
        tolerations = template.tolerations + fleet.flavor.tolerations
        for leaf in fleet.levels[-1].values():
            tallies[leaf] = Tally()
            if leaf.node and not reading.holds(all_tolerated(leaf.node.taints, tolerations)):
                excluded["taint"] += 1
            elif leaf.node and not reading.holds(leaf.node.is_selected_by(template)):
                excluded["selector"] += 1
            else:
                free = self._free(leaf, taken, idle)
                pods = _count_in(free, each)
                if not pods:
                    excluded[min(name for name, amount in each.items() if free[name] < amount)] += 1
                leads = lead is not None and _count_in(free, lead) > 0
                if leads:
                    free.subtract(lead)
                tallies[leaf] = Tally(pods, _count_in(free, each) if leads else pods, leads)
        return tallies, excluded

    def _free(self, leaf: Domain, taken: _Taken | None, idle: bool) -> Counter[str]:
        free = leaf.capacity.copy()
        for usage in (taken, None if idle else self.fleets.used):
            if usage and leaf.key in usage:
                free.subtract(usage[leaf.key])
        return free


def _count_in(free: Counter[str], each: Footprint) -> int:
    return max(min(free[name] // amount for name, amount in each.items()), 0)


def _misordered(request: TopologyRequest, topology: Topology) -> tuple[str, str] | None:
    """The first level that does not lie inside the one before it, and that one."""
    place = {level: index for index, level in enumerate(topology.levels)}
    chain = [request.required or request.preferred or "", *(level for level, _ in request.slices)]
    for position, (outer, inner) in enumerate(pairwise(chain)):
        # The first slices may be as wide as the pod set's own level; later ones must be narrower.
        if outer in place and inner in place and place[inner] < place[outer] + bool(position):
            return inner, outer
    return None


def _room(
    fleet: Fleet, request: TopologyRequest, needed: int, fitting: int, size: int, excluded: Mapping[str, int]
) -> Room:
    return Room(
        topology=fleet.topology,
        level=request.required,
        needed=needed,
        fitting=fitting,
        slice_size=size,
        nodes=fleet.size,
        excluded=tuple(sorted(excluded.items())),
    )
