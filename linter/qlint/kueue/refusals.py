"""What Kueue's CEL rules and webhooks refuse."""

from typing import Self

from qlint.core.documents import KeyPath
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Refusal
from qlint.kube.faults import Fault


class KueueRefusal(Refusal, frozen=True, kw_only=True, cache_hash=True):
    instead: str | int | bool | None = None
    """A value that would pass at `path`."""
    removable: bool = False
    """It would pass without the field at `path`."""
    made: str = ""
    """Set where the object is stored and what is made of it is refused: "Workload", "Job" or "Pod"."""

    @classmethod
    def of(cls, subject: Manifest, fault: Fault) -> Self:
        return cls(subject=subject, path=fault.path, detail=fault.detail, instead=fault.meant)


class ResourcesOutOfOrder(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    order: tuple[int, ...]
    """The present indexes of the flavor's resources, as `coveredResources` has them."""


class ResourceGroupInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    missing: tuple[str, ...] = ()
    """Covered resources that the list at `path` lacks."""


class LimitWithoutCohort(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    limits: tuple[KeyPath, ...]


class QueuePolicyInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class FlavorInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class TopologyInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    order: tuple[int, ...] = ()
    """The present indexes of the levels, in an order that would pass."""


class WorkloadInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class JobMetadataInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class JobSpecInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class TopologyRequestInvalid(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class RayJobKeepsCluster(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class RayAutoscales(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass


class RayStartParamsMissing(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    groups: tuple[KeyPath, ...]


class RuntimeMissing(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    target: Ref


class QueueLabelRequired(KueueRefusal, frozen=True, kw_only=True, cache_hash=True):
    pass
