"""What the gang rules share: a severity, and the search for the name that was meant."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from qlint.core import kinds
from qlint.core.edits import Proposal, SetValue
from qlint.core.manifests import Manifest, Ref
from qlint.core.nearest import NameSearch, is_misspelling
from qlint.core.options import Severity
from qlint.core.outcomes import Cause
from qlint.plugin import Analysis


def unless_idle(affected: Sequence[Manifest]) -> Severity | None:
    """A broken tree that no Pod joins stops nothing yet."""
    return "warning" if all(manifest.ref.kind in kinds.GANG_KINDS for manifest in affected) else None


Renaming = tuple[str | None, list[Proposal]]
"""The name that was probably meant, and the edit that writes it."""


def renaming(causes: Sequence[Cause], name: str, candidates: Collection[str], search: NameSearch) -> Renaming:
    """Each of the causes has `name` at its place."""
    meant = search.nearest(name, candidates)
    if meant is None:
        return None, []
    edits = tuple(SetValue(cause.subject, cause.path, meant) for cause in causes)
    return meant, [Proposal(f"change {name} to {meant}", edits, is_misspelling(name, meant, candidates))]


class Directory:
    """The stored objects of one kind, for references to it that lead nowhere."""

    def __init__(self, analysis: Analysis, kind: kinds.Kind) -> None:
        self.by_name: dict[str, list[Manifest]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        self._search = NameSearch()
        for manifest in analysis.store.of_kind(kind):
            self.by_name[manifest.ref.name].append(manifest)
            self._names[manifest.ref.namespace].append(manifest.ref.name)

    def renaming(self, causes: Sequence[Cause], target: Ref) -> Renaming:
        return renaming(causes, target.name, self._names[target.namespace], self._search)
