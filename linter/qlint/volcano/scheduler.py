"""What the scheduler does with one gang on an idle cluster."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.outcomes import Cause, Outcome
from qlint.core.unknown import Unknown, same_text
from qlint.kube.requests import request_path
from qlint.volcano.allocation import allocate, least_pods
from qlint.volcano.amounts import CPU_AND_MEMORY, Amounts, short_of
from qlint.volcano.causes import (
    AboveCapability,
    ActionMissing,
    CrowdedOut,
    Fault,
    NodesTooSmall,
    Ruling,
    SchedulingHalted,
    TooFewPods,
    WorkloadInvalid,
    weigh,
)
from qlint.volcano.gang import Gang, Members
from qlint.volcano.placement import counts_of
from qlint.volcano.queues import Queue
from qlint.volcano.room import Limit, Room, amounts_of, own_capability
from qlint.volcano.state import ClusterState
from qlint.volcano.webhooks import gate_off

_QUEUE_PLUGINS = ("capacity", "proportion")


class Scheduler:
    def __init__(self, state: ClusterState) -> None:
        self.state = state
        self._installation = state.model.installation
        config = self._installation.config
        self.actions = frozenset(config.actions)
        self.enqueues = "enqueue" in self.actions
        self.limits_enqueue = self.enqueues and any(
            config.uses(name, "enableJobEnqueued") for name in _QUEUE_PLUGINS
        )
        self.limits_pods = any(config.uses(name, "enabledAllocatable") for name in _QUEUE_PLUGINS)
        self.keeps_gangs = config.uses("gang", "enableJobReady")

    def judge(self, gang: Gang, entry: Ruling) -> Outcome:
        """For a gang that its queue has let in."""
        queue = self.state.tree.queues[gang.queue.ref]
        elsewhere = bool(gang.foreign) and not gang.members and not gang.late
        if elsewhere and gang.form == "pod-group":
            return Outcome(gang.manifest, "unmanaged")
        if invalid := tuple(hold for hold in gang.holds if isinstance(hold, WorkloadInvalid)):
            return Outcome(gang.manifest, "blocked", invalid)
        room = self.state.rooms.of(queue)
        obstacles = list(self._enqueue_faults(gang, queue, room))
        if not elsewhere and not weigh(obstacles).failed:
            obstacles += self._allocation_faults(gang, queue, room)
        ruling = weigh((*entry.faults, *gang.holds, *obstacles, *self._unsettled(gang, room)))
        outcome = ruling.outcome(gang.manifest, "unmanaged" if elsewhere else "admitted", "blocked")
        return replace(outcome, causes=(*outcome.causes, *gang.remarks)) if gang.remarks else outcome

    def halts(self, queue: Queue) -> bool:
        """Whether a PodGroup in this queue makes the `capacity` plugin give up on every queue."""
        rooms = self.state.rooms
        return rooms.hierarchical and any(map(rooms.takes_part, self.state.tree.children(queue.ref)))

    def placeable(self, gang: Gang) -> list[int]:
        """The Pods of each of its members that some action places."""
        return [members.count if _action_for(members) in self.actions else 0 for members in gang.members]

    def _enqueue_faults(self, gang: Gang, queue: Queue, room: Room) -> Iterator[Fault]:
        asked, nodes = gang.min_resources, self.state.nodes
        if queue.is_local and "scheduler" in self._installation.ungated:
            yield gate_off(self._installation, "scheduler", queue.manifest)
        elif self.halts(queue) and (asked is not None or any(members.requests for members in gang.members)):
            yield SchedulingHalted(subject=gang.queue.source, path=gang.queue.path, queue=queue)
        elif not asked or not self.enqueues:
            return
        elif self.limits_enqueue and (short := short_of(asked, amounts_of(room.most))):
            yield self._priced_out(gang, queue, room, asked, short[0])
        elif (most := nodes.overcommitted) is not None and short_of(
            asked, dict.fromkeys(asked, 0) | dict(most)
        ):
            yield self._above_nodes(gang)

    def _above_nodes(self, gang: Gang) -> Cause:
        """Its Pods, if they do not fit either, say more than its `minResources`."""
        if causes := weigh(self._node_faults(gang, self.placeable(gang))).causes:
            return causes[0]
        path, doubt = ("spec", "minResources"), self.state.nodes.doubt
        return NodesTooSmall(subject=gang.manifest, path=path, gang=gang, members=None, doubt=doubt)

    def _allocation_faults(self, gang: Gang, queue: Queue, room: Room) -> Iterator[Fault]:
        present = gang.counts
        if not gang.is_whole(present):
            yield from gang.lost or [self._too_few(gang, present)]
            return
        placeable = self.placeable(gang)
        if not gang.is_whole(placeable):
            file = self._installation.config_file
            assert file is not None
            action = next(name for name in map(_action_for, gang.members) if name not in self.actions)
            yield ActionMissing(subject=file.manifest, path=file.path, action=action)
            return
        free = amounts_of(room.most) if self.limits_pods else {}
        taken = allocate(gang, free, placeable)
        if gang.is_whole(taken):
            yield from self._node_faults(gang, taken)
            return
        # If the least would fit, spare Pods took their turns first.
        least = least_pods(gang, placeable)
        counts = least if short_of(gang.asks(least), free) else placeable
        asked = gang.asks(counts)
        resource = short_of(asked, free)[0]
        yield self._no_room(gang, queue, room, resource, asked[resource], counts)

    def _too_few(self, gang: Gang, present: list[int]) -> TooFewPods:
        store, path = self.state.model.store, gang.minimum_path
        role = gang.short_role(present) if sum(present) >= gang.needed else None
        doubt = None
        if gang.form == "pod-group":
            path = ("spec", "minTaskMember", role) if role else path
            doubt = store.doubt_all(kinds.POD, gang.manifest.ref.namespace)
            if not gang.members:
                doubt = "no Pod in the inputs joins it, and an operator may make some"
        return TooFewPods(
            subject=gang.manifest,
            path=path,
            gang=gang,
            role=role,
            present=sum(members.count for members in gang.members if role in (None, members.role)),
            needed=gang.needed if role is None else gang.role_minimums[role],
            doubt=doubt,
        )

    def _priced_out(self, gang: Gang, queue: Queue, room: Room, asked: Amounts, resource: str) -> Cause:
        """Where `minResources` is only the sum over the Pods, they are what to show."""
        least = least_pods(gang, gang.counts)
        by_pods = gang.form != "pod-group" and gang.asks(least).get(resource) == asked[resource]
        return self._no_room(gang, queue, room, resource, asked[resource], least if by_pods else None)

    def _no_room(
        self, gang: Gang, queue: Queue, room: Room, resource: str, asked: int, counts: Sequence[int] | None
    ) -> Cause:
        capability = self._lowest_capability(queue, resource, room)
        above = capability is not None and asked > capability.amount
        limit = capability if above and capability else room.most[resource]
        subject, path = gang.manifest, gang.minimum_path
        if limit.holder is None and asked > self.state.nodes.total[resource]:
            return self._above_nodes(gang)
        if gang.form == "pod-group" and counts is None:
            path = ("spec", "minResources", resource)
        elif gang.members:
            heaviest = gang.members[gang.heaviest(counts or gang.counts, resource)]
            if heaviest.source is subject:
                path = request_path(heaviest.template, resource)
        return (AboveCapability if above else CrowdedOut)(
            subject=subject,
            path=path,
            gang=gang,
            resource=resource,
            asked=asked,
            most=limit.amount,
            holder=limit.holder,
            counts=None if counts is None else tuple(counts),
        )

    def _lowest_capability(self, queue: Queue, resource: str, room: Room) -> Limit | None:
        limits = [own_capability(level).get(resource) for level, _ in self.state.rooms.levels(queue)]
        found = filter(None, (*limits, room.capability.get(resource)))
        return min(found, key=lambda limit: limit.amount, default=None)

    def _node_faults(self, gang: Gang, counts: Sequence[int]) -> Iterator[Cause | Unknown]:
        nodes = self.state.nodes
        if not nodes.all:
            return
        lots = nodes.place(gang, counts, {})
        placed = counts_of(gang, lots)
        if gang.is_whole(placed):
            yield from nodes.unsure_of(gang, lots)
            return
        for members, got, needed in zip(gang.members, placed, least_pods(gang, counts), strict=True):
            if got < needed:
                yield NodesTooSmall(
                    subject=gang.manifest,
                    path=gang.minimum_path,
                    gang=gang,
                    members=members,
                    placed=got,
                    needed=needed,
                    doubt=nodes.doubt,
                )
                return

    def _unsettled(self, gang: Gang, room: Room) -> Iterator[Unknown]:
        """A placeholder matters only where it meets a limit."""
        if dispute := self._installation.dispute:
            yield Unknown(dispute)
        for resource, unknown in gang.open_amounts.items():
            if resource in room.most or resource in room.unsure or self.state.nodes.all:
                yield unknown
        if not room.most and not room.unsure:
            return
        for resource, amount in gang.asks(gang.counts).items():
            if resource in room.unsure:
                yield room.unsure[resource]
            elif resource not in room.most and resource not in CPU_AND_MEMORY:
                yield from _possible_namesakes(resource, amount, room)


def _possible_namesakes(resource: str, amount: int, room: Room) -> Iterator[Unknown]:
    """A placeholder in a resource's name may stand for one whose limit is too low."""
    tight = (name for name, most in room.most.items() if amount > most.amount)
    for name in (*room.unsure, *tight):
        if name not in CPU_AND_MEMORY and isinstance(same := same_text(name, resource), Unknown):
            yield same


def _action_for(members: Members) -> str:
    return "allocate" if members.requests else "backfill"
