"""Where workload kinds end: each becomes a `Gang`, the PodGroup that the scheduler sees with its Pods."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from qlint.core.documents import KeyPath
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause
from qlint.core.unknown import Unknown
from qlint.kube.pods import PodTemplate
from qlint.kube.priorities import NO_PRIORITY, Priority
from qlint.volcano.amounts import Amounts, total_of

Form = Literal["job", "cron-job", "pod-group", "pods", "ray"]


class Members(Struct, frozen=True, kw_only=True, eq=False):
    """Pods of one template. Where a number is unknown it has the value that fits most easily."""

    role: str
    count: int
    requests: Amounts
    """Of one Pod. Empty for a best-effort Pod."""
    template: PodTemplate
    source: Manifest
    """The manifest that `template.path` and `count_path` lie in."""
    count_path: KeyPath
    priority: Priority = NO_PRIORITY
    preemptable: bool = True

    @property
    def rank(self) -> int:
        return rank_of(self.priority)


class QueueName(Struct, frozen=True):
    """A reference to a queue, with the place where it is or could be written."""

    ref: Ref
    source: Manifest
    path: KeyPath


class Gang(Struct, frozen=True, kw_only=True, eq=False):
    manifest: Manifest
    form: Form
    named_queue: QueueName
    queue: QueueName
    """It differs from `named_queue` where a Namespace's annotation replaces `default`."""
    minimum: int
    minimum_path: KeyPath
    role_minimums: Mapping[str, int] = {}
    """Empty where they add up to more than `minimum`, since the scheduler then ignores them."""
    min_resources: Amounts | None
    members: Sequence[Members]
    """The Pods that exist at the start and that Volcano schedules."""
    late: Sequence[Members] = ()
    """Made only once other Pods run."""
    foreign: Sequence[Members] = ()
    """For another scheduler."""
    priority: Priority = NO_PRIORITY
    holds: tuple[Cause | Unknown, ...] = ()
    """What stops it, or may, whatever the room."""
    lost: tuple[Cause | Unknown, ...] = ()
    """Why Pods that would join it are not stored."""
    remarks: tuple[Cause, ...] = ()
    """Why Pods that it can start without are refused. They are not among `members`."""
    open_amounts: Mapping[str, Unknown] = {}
    """The resources of which it may ask more than its numbers say."""

    @property
    def needed(self) -> int:
        """With no minimum, any one Pod is enough."""
        return max(self.minimum, 1)

    @property
    def counts(self) -> list[int]:
        """All the Pods of each of `members`."""
        return [members.count for members in self.members]

    def asks(self, counts: Sequence[int]) -> dict[str, int]:
        """For so many Pods of each of `members`."""
        return total_of(zip((members.requests for members in self.members), counts, strict=True))

    def heaviest(self, counts: Sequence[int], resource: str) -> int:
        """The index of the members that ask the most of it together."""
        return max(range(len(counts)), key=lambda n: self.members[n].requests.get(resource, 0) * counts[n])

    def short_role(self, counts: Sequence[int]) -> str | None:
        if not self.role_minimums:
            return None
        present: dict[str, int] = {}
        for members, count in zip(self.members, counts, strict=True):
            present[members.role] = present.get(members.role, 0) + count
        return next(
            (role for role, least in self.role_minimums.items() if present.get(role, 0) < least), None
        )

    def is_whole(self, counts: Sequence[int]) -> bool:
        return sum(counts) >= self.needed and self.short_role(counts) is None


def rank_of(priority: Priority) -> int:
    return priority.value if isinstance(priority.value, int) else 0
