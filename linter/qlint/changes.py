"""One cluster before and after a change."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Ceiling

CeilingKey = tuple[Ref, str | None, str]


class Change:
    """What a rule on changes is given. A cluster that exists on one side only is empty on the other."""

    def __init__(self, before: Analysis, after: Analysis) -> None:
        self.before = before
        self.after = after

    def updates(self) -> Iterator[tuple[Manifest, Manifest]]:
        """The stored objects that the change edits, as they were and as they are."""
        for new in self.after.store.stored():
            old = self.before.store.get(new.ref)
            if old and not new.ref.serial and not new.context and old.data != new.data:
                yield old, new

    def deletions(self) -> Iterator[Manifest]:
        for old in self.before.store.stored():
            if not old.ref.serial and not old.context and not self.after.graph.is_declared(old.ref):
                yield old

    @cached_property
    def ceilings(self) -> list[tuple[Ceiling | None, Ceiling | None]]:
        """Those that move, appear or go."""
        before, after = _ceilings_of(self.before), _ceilings_of(self.after)
        pairs = ((before.get(key), after.get(key)) for key in after | before)
        return [
            (old, new)
            for old, new in pairs
            if not (old and new) or (old.own, old.most) != (new.own, new.most)
        ]


def pair_up(before: Sequence[Analysis], after: Sequence[Analysis]) -> list[Change]:
    """By name. A cluster whose root moved is known by the objects that it keeps."""
    names = {analysis.cluster.name for analysis in after}
    earlier = {analysis.cluster.name: analysis for analysis in before}
    unmatched = [analysis for analysis in before if analysis.cluster.name not in names]
    changes = []
    for new in after:
        old = earlier.get(new.cluster.name) or _take_most_alike(new, unmatched)
        changes.append(Change(old or _emptied(new), new))
    return changes + [Change(old, _emptied(old)) for old in unmatched]


def _take_most_alike(new: Analysis, candidates: list[Analysis]) -> Analysis | None:
    def shared(old: Analysis) -> int:
        return sum(new.graph.is_declared(manifest.ref) for manifest in old.cluster.manifests)

    best = max(candidates, key=shared, default=None)
    if best is None or not shared(best):
        return None
    candidates.remove(best)
    return best


def _emptied(analysis: Analysis) -> Analysis:
    return Analysis(replace(analysis.cluster, manifests=()))


def _ceilings_of(analysis: Analysis) -> dict[CeilingKey, Ceiling]:
    return {(row.queue, row.flavor, row.resource): row for row in analysis.ceilings()}
