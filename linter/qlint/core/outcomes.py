"""What a solver says about an object. Amounts are in billionths, as everywhere outside a solver."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from qlint.core.documents import KeyPath
from qlint.core.manifests import Manifest, Ref
from qlint.core.unknown import Count

Verdict = Literal[
    "rejected", "ready", "not-ready", "accepted", "admitted", "blocked", "waiting", "unmanaged", "unknown"
]
FAULTY: frozenset[Verdict] = frozenset({"rejected", "not-ready", "blocked"})


class Cause(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Why an object has its verdict, as data. Each subclass has a rule that words it.

    Objects that one fault stops carry equal causes, and that makes one finding. So fields are hashable.
    """

    subject: Manifest
    """Where it can be mended."""
    path: KeyPath = ()
    doubt: str | None = None
    """Set where the inputs do not prove it. The finding is then at most a warning."""


class Refusal(Cause, frozen=True, kw_only=True, cache_hash=True):
    """The API server or a webhook refuses the subject. Subclass it for a rule of its own."""

    detail: str
    """What is wrong at `path`, as a clause with the values."""


class PodSetOutcome(Struct, frozen=True):
    name: str
    count: Count
    requests: Mapping[str, Count]
    """For all its pods together."""
    flavors: Mapping[str, str]


class Outcome(Struct, frozen=True):
    manifest: Manifest
    verdict: Verdict
    causes: tuple[Cause, ...] = ()
    reason: str | None = None
    """The controller's condition reason under `not-ready`; what is missing under `unknown`."""
    pod_sets: tuple[PodSetOutcome, ...] | None = None
    borrowing: bool | None = None


class Ceiling(Struct, frozen=True):
    """What a ready queue has of one resource. `None` is no limit."""

    queue: Ref
    flavor: str | None
    resource: str
    own: Count | None
    most: Count | None
    """The most that one workload can get on an idle cluster."""
    limit: str
    """The field that sets `most`, such as `borrowingLimit`."""
    limited_by: Ref
    """The object that has that field."""
    doubt: str | None = None
    """Why `most` may be higher in the real cluster: it counts only the lenders in the inputs."""
    path: KeyPath = ()
    """Of the queue's own amount."""
