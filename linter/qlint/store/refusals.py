"""The ways in which the API server itself refuses an object."""

from qlint.core.documents import KeyPath
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.kube.faults import Fault


class InvalidValue(Refusal, frozen=True, kw_only=True, cache_hash=True):
    """A schema, or Kubernetes' own validation, refuses a value or misses one."""

    meant: str | int | None = None
    """A value that would pass in its place."""
    unlisted: bool = False
    """It is a string outside a schema's list of choices."""


class ClassRefused(Refusal, frozen=True, kw_only=True, cache_hash=True):
    """An admission plugin finds no PriorityClass or RuntimeClass of the name at `path`."""

    meant: str | None = None


class UnknownField(Refusal, frozen=True, kw_only=True, cache_hash=True):
    meant: str | None = None
    """The field of the same map that was probably meant."""
    belongs_in: KeyPath | None = None
    """The map nearby that has a field of this name."""
    wraps: tuple[str, ...] = ()
    """Its own fields, where they all belong one level up."""
    known_in: str | None = None
    """Another version of the kind, which has this field."""


class UnservedVersion(Refusal, frozen=True, kw_only=True, cache_hash=True):
    served: tuple[str, ...] = ()
    """The values of `apiVersion` that would do, best last."""


def invalid_value(subject: Manifest, fault: Fault, doubt: str | None = None) -> InvalidValue:
    return InvalidValue(subject=subject, path=fault.path, detail=fault.detail, meant=fault.meant, doubt=doubt)
