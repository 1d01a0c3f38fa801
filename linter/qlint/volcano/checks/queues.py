"""A queue's own numbers and annotations."""

from collections.abc import Iterator

from qlint.core.manifests import Manifest
from qlint.core.unknown import Unknown, has_placeholder
from qlint.kube.names import is_extended_resource
from qlint.kube.quantities import ONE, format_quantity
from qlint.volcano.amounts import exceeds
from qlint.volcano.causes import BoundsOutOfOrder, QueueInvalid
from qlint.volcano.names import HIERARCHY_ANNOTATION, WEIGHTS_ANNOTATION
from qlint.volcano.queues import BOUNDS, PARENT, Bound, Queue, bound_path


def amount_faults(queue: Queue) -> Iterator[QueueInvalid | BoundsOutOfOrder | Unknown]:
    invalid = list(_invalid_amounts(queue))
    yield from invalid
    if not invalid:
        yield from _disorder(queue, "guarantee", "deserved")
        yield from _disorder(queue, "deserved", "capability")


def _invalid_amounts(queue: Queue) -> Iterator[QueueInvalid]:
    for bound in BOUNDS:
        for resource, amount in queue.bound(bound).items():
            if isinstance(amount, Unknown):
                continue
            whole = not queue.is_local and (is_extended_resource(resource) or resource == "pods")
            if amount < 0 or (whole and amount % ONE):
                fault = "negative" if amount < 0 else "not a whole number"
                detail = f"its {bound} of {format_quantity(amount, resource)} {resource} is {fault}"
                yield QueueInvalid(subject=queue.manifest, path=bound_path(bound, resource), detail=detail)


def _disorder(queue: Queue, lower: Bound, upper: Bound) -> Iterator[BoundsOutOfOrder | Unknown]:
    limits = queue.bound(upper)
    for resource, amount in queue.bound(lower).items():
        limit = limits.get(resource)
        # A guarantee needs a deserved entry, while a capability that is left out is no limit.
        above = upper == "deserved" if limit is None else exceeds(amount, limit)
        if isinstance(above, Unknown):
            yield above
        elif above:
            fault = (
                "has no deserved entry"
                if limit is None
                else f"is above its {upper} of {format_quantity(limit, resource)}"
            )
            yield BoundsOutOfOrder(
                subject=queue.manifest,
                path=bound_path(lower, resource),
                detail=f"its {lower} of {format_quantity(amount, resource)} {resource} {fault}",
                resource=resource,
                lower=lower,
                upper=upper,
            )


def root_as_parent(queue: Queue) -> QueueInvalid:
    detail = "the root Queue cannot be the parent of a NamespaceQueue"
    return QueueInvalid(subject=queue.manifest, path=PARENT, detail=detail)


def root_changes(root: Queue) -> Iterator[QueueInvalid]:
    for bound in BOUNDS:
        if root.bound(bound):
            detail = f"the {bound} of root cannot be set unless --enable-root-queue-protection is false"
            yield QueueInvalid(subject=root.manifest, path=bound_path(bound), detail=detail)


def hierarchy_of(manifest: Manifest) -> str:
    """The queue's path for the `drf` plugin, as the mutating webhook leaves it."""
    path = manifest.annotations.get(HIERARCHY_ANNOTATION, "")
    return path if not path or path.startswith("root") else f"root/{path}"


def hierarchy_faults(manifest: Manifest) -> Iterator[QueueInvalid]:
    annotations = manifest.annotations
    path, weights = annotations.get(HIERARCHY_ANNOTATION, ""), annotations.get(WEIGHTS_ANNOTATION, "")
    if not (path or weights) or has_placeholder(path + weights):
        return
    at = ("metadata", "annotations", WEIGHTS_ANNOTATION if weights else HIERARCHY_ANNOTATION)
    if path.count("/") != weights.count("/") or not weights:
        detail = f"the hierarchy '{path}' needs one weight for each level, and has '{weights}'"
        yield QueueInvalid(subject=manifest, path=at, detail=detail)
    elif not all(map(_is_positive, weights.split("/"))):
        detail = f"the hierarchy weights '{weights}' must all be numbers above 0"
        yield QueueInvalid(subject=manifest, path=at, detail=detail)


def _is_positive(text: str) -> bool:
    try:
        return float(text) > 0 and text == text.strip()
    except ValueError:
        return False
