"""Wording that the gang rules share."""

from collections.abc import Iterable, Sequence

from qlint.core import kinds
from qlint.core.edits import Proposal, SetValue
from qlint.core.manifests import Manifest
from qlint.core.nearest import is_misspelling, nearest
from qlint.core.options import Severity
from qlint.core.outcomes import Cause


def unless_idle(affected: Sequence[Manifest]) -> Severity | None:
    """A broken tree that no Pod joins stops nothing yet."""
    return "warning" if all(manifest.ref.kind in kinds.GANG_KINDS for manifest in affected) else None


def renaming(cause: Cause, name: str, candidates: Iterable[str]) -> tuple[str | None, list[Proposal]]:
    """The name that was probably meant at the cause's place, and the edit that writes it."""
    names = list(candidates)
    meant = nearest(name, names)
    if meant is None:
        return None, []
    edit = SetValue(cause.subject, cause.path, meant)
    return meant, [Proposal(f"change {name} to {meant}", (edit,), is_misspelling(name, meant, names))]
