"""Why Volcano refuses an object, leaves a queue not ready, or never runs a gang."""

from collections.abc import Iterable

from msgspec import Struct

from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause, Outcome, Refusal, Verdict
from qlint.core.unknown import Unknown
from qlint.volcano.components import Program
from qlint.volcano.gang import Gang, Members
from qlint.volcano.queues import Bound, Queue

Fault = Cause | Unknown
"""What a check yields: a cause, or what keeps it from deciding."""


class Ruling(Struct, frozen=True):
    """The faults of one object, weighed: certain ones hide those in doubt."""

    causes: tuple[Cause, ...] = ()
    failed: bool = False
    doubt: str | None = None

    @property
    def faults(self) -> tuple[Fault, ...]:
        """For whatever inherits this ruling."""
        return self.causes or ((Unknown(self.doubt),) if self.doubt else ())

    def outcome(
        self, manifest: Manifest, passing: Verdict, failing: Verdict, reason: str | None = None
    ) -> Outcome:
        if self.failed:
            return Outcome(manifest, failing, self.causes, reason)
        return Outcome(manifest, "unknown" if self.doubt else passing, self.causes, self.doubt)


SOUND = Ruling()


def weigh(faults: Iterable[Fault]) -> Ruling:
    distinct = dict.fromkeys(faults)
    if not distinct:
        return SOUND
    causes = tuple(fault for fault in distinct if isinstance(fault, Cause))
    if certain := tuple(cause for cause in causes if not cause.doubt):
        return Ruling(certain, failed=True)
    first = causes[0] if causes else next(iter(distinct))
    return Ruling(causes, doubt=first.reason if isinstance(first, Unknown) else first.doubt)


class QueueInvalid(Refusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class WorkloadInvalid(Refusal, frozen=True, kw_only=True, cache_hash=True):
    meant: str | int | None = None
    """A value for `path` that would pass."""


class BoundsOutOfOrder(Refusal, frozen=True, kw_only=True, cache_hash=True):
    resource: str
    lower: Bound
    upper: Bound


class GateOff(Refusal, frozen=True, kw_only=True, cache_hash=True):
    """The subject is the program's Deployment or chart, or the object itself if a setting says so."""

    program: Program


class Dangling(Cause, frozen=True, kw_only=True, cache_hash=True):
    target: Ref


class ParentMissing(Dangling, frozen=True, kw_only=True, cache_hash=True):
    pass


class ParentCycle(Cause, frozen=True, kw_only=True, cache_hash=True):
    ring: tuple[Ref, ...]
    """Each followed by its parent."""


class TooDeep(Cause, frozen=True, kw_only=True, cache_hash=True):
    chain: tuple[Queue, ...]
    """From the top down."""
    limit: int
    program: Program


class NamespaceNotAllowed(Cause, frozen=True, kw_only=True, cache_hash=True):
    parent: Queue


class CapabilityAboveAncestor(Cause, frozen=True, kw_only=True, cache_hash=True):
    queue: Queue
    ancestor: Queue
    resource: str


class ChildrenExceedParent(Cause, frozen=True, kw_only=True, cache_hash=True):
    """The subject is the child that tips the sum over."""

    parent: Queue
    bound: Bound
    resource: str
    queues_only: bool
    """The webhook sums child Queues against a limit that defaults to 0; the controller sums all children."""


class ParentInUse(Cause, frozen=True, kw_only=True, cache_hash=True):
    parent: Queue
    user: Manifest


class QueueClosed(Cause, frozen=True, kw_only=True, cache_hash=True):
    """The subject is the Command, or a queue that a dump shows closed or being deleted."""

    queue: Ref


class QueueMissing(Dangling, frozen=True, kw_only=True, cache_hash=True):
    pass


class QueueNotLeaf(Cause, frozen=True, kw_only=True, cache_hash=True):
    """The subject is the first workload that names the queue."""

    queue: Queue


class DefaultQueueShut(Cause, frozen=True, kw_only=True, cache_hash=True):
    """The subject is the first child of `default`."""


class SchedulingHalted(Cause, frozen=True, kw_only=True, cache_hash=True):
    queue: Queue


class ActionMissing(Cause, frozen=True, kw_only=True, cache_hash=True):
    action: str


class GroupMissing(Dangling, frozen=True, kw_only=True, cache_hash=True):
    pass


class PriorityClassMissing(Dangling, frozen=True, kw_only=True, cache_hash=True):
    pass


class TooFewPods(Cause, frozen=True, kw_only=True, cache_hash=True):
    gang: Gang
    role: str | None
    present: int
    needed: int


class NoRoom(Cause, frozen=True, kw_only=True, cache_hash=True):
    gang: Gang
    resource: str
    asked: int
    most: int
    holder: Queue | None
    """The queue whose capability the room comes from. `None` where it comes from the Nodes."""
    counts: tuple[int, ...] | None
    """The Pods of each of the gang's members that ask it. `None` where `minResources` does."""


class AboveCapability(NoRoom, frozen=True, kw_only=True, cache_hash=True):
    pass


class CrowdedOut(NoRoom, frozen=True, kw_only=True, cache_hash=True):
    """It is within every capability, but other queues' guarantees take the room."""


class NodesTooSmall(Cause, frozen=True, kw_only=True, cache_hash=True):
    gang: Gang
    members: Members | None
    """Those that were left over. `None` where `minResources` is above what all Nodes have."""
    placed: int = 0
    needed: int = 0
