"""One cluster before and after a change."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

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
    """By name. A cluster whose name changed is known by the objects and files that it keeps."""
    names = {analysis.cluster.name for analysis in after}
    earlier = {analysis.cluster.name: analysis for analysis in before}
    gone = {old: _traits(old) for old in before if old.cluster.name not in names}
    fresh = {new: _traits(new) for new in after if gone and new.cluster.name not in earlier}
    for old, new in sorted(product(gone, fresh), key=lambda pair: -len(gone[pair[0]] & fresh[pair[1]])):
        if old in gone and new.cluster.name not in earlier and not gone[old].isdisjoint(fresh[new]):
            earlier[new.cluster.name] = old
            del gone[old]
    changes = [Change(earlier.get(new.cluster.name) or _emptied(new), new) for new in after]
    return changes + [Change(old, _emptied(old)) for old in gone]


def _traits(analysis: Analysis) -> set[Ref | str]:
    return {trait for each in analysis.cluster.manifests for trait in (each.ref, each.origin.file)}


def _emptied(analysis: Analysis) -> Analysis:
    return Analysis(replace(analysis.cluster, manifests=()))


def _ceilings_of(analysis: Analysis) -> dict[CeilingKey, Ceiling]:
    return {(row.queue, row.flavor, row.resource): row for row in analysis.ceilings()}
