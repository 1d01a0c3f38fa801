"""What happens in a simulation. Amounts are in billionths."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Ceiling


class Share(Struct, frozen=True):
    flavor: str | None
    resource: str
    amount: int


class Event(Struct, frozen=True, kw_only=True):
    step: int
    """The input order of the submission that set it off."""
    action: Literal["running", "admitted", "preempted"]
    """`running`: it held its quota before the simulation began."""
    workload: Manifest
    queue: Ref
    taken: tuple[Share, ...] = ()
    borrowed: tuple[Share, ...] = ()
    preemptor: Manifest | None = None
    policy: str | None = None
    """The setting that allowed the preemption, such as `reclaimWithinCohort: Any`."""
    tied_with: tuple[Manifest, ...] = ()
    """Others that only UIDs or timing set apart from `workload`."""


class Shortage(Struct, frozen=True):
    flavor: str | None
    resource: str
    asked: int
    free: int


class Wait(Struct, frozen=True, kw_only=True):
    """Why a workload holds no quota at the end."""

    workload: Manifest
    queue: Ref
    shortages: tuple[Shortage, ...] = ()
    behind: Manifest | None = None
    """The workload that holds up its queue."""
    no_room_on_nodes: bool = False


class Usage(Struct, frozen=True):
    ceiling: Ceiling
    used: int


class Timeline(Struct, frozen=True, kw_only=True):
    events: Sequence[Event] = ()
    waits: Sequence[Wait] = ()
    usage: Sequence[Usage] = ()
    loops: Sequence[tuple[Manifest, ...]] = ()
    """Workloads that preempt each other for ever."""
