"""One finding for each name that leads nowhere, however many places have it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from qlint.core import limits
from qlint.core.manifests import Ref
from qlint.core.nearest import is_misspelling, nearest
from qlint.core.wording import counted, listed
from qlint.kueue.causes import Dangling
from qlint.plugin import Analysis, Manifest, Mark, Problem, Proposal, SetValue

_MOST_HELD_UP = 2


class Missing(NamedTuple):
    causes: Sequence[Dangling]
    """Each place that names it."""
    affected: Sequence[Manifest]
    candidates: Collection[str]
    """The names that would resolve."""
    meant: str | None

    @property
    def target(self) -> Ref:
        return self.causes[0].target

    @property
    def subject(self) -> Manifest:
        return self.causes[0].subject


def missing(
    analysis: Analysis, cause_type: type[Dangling], names: Callable[[Ref], Collection[str]] | None = None
) -> Iterator[Missing]:
    """An absence that is in doubt is left out, unless the inputs hold others of its kind."""
    by_target: dict[Ref, dict[Dangling, Sequence[Manifest]]] = defaultdict(dict)
    for cause, affected in analysis.causes(cause_type):
        by_target[cause.target][cause] = affected
    stored = {
        kind: [manifest.ref.name for manifest in analysis.store.of_kind(kind)]
        for kind in {target.kind for target in by_target}
    }
    for index, (target, places) in enumerate(by_target.items()):
        causes = sorted(places, key=lambda cause: (cause.subject.context, cause.subject.order))
        candidates = names(target) if names else stored[target.kind]
        if causes[0].doubt and not candidates:
            continue
        meant = nearest(target.name, candidates) if index < limits.KUEUE_NEAREST_NAMES else None
        affected = list(dict.fromkeys(each for carriers in places.values() for each in carriers))
        yield Missing(causes, affected, candidates, meant)


def dangling_problem(
    gap: Missing, message: str, notes: Sequence[str] = (), other_ways: Sequence[Proposal] = ()
) -> Problem:
    first, kind = gap.causes[0], gap.target.kind.name
    if gap.meant:
        message += f"; did you mean {gap.meant}?"
    elif gap.candidates:
        notes = (*notes, f"{counted(len(gap.candidates), kind)} to choose from: {listed(gap.candidates)}")
    also = [Mark(cause.subject, cause.path, "also named here") for cause in gap.causes[1:]]
    return Problem(
        message,
        Mark(first.subject, first.path, f"no such {kind}" + (" in the inputs" if first.doubt else "")),
        related=also + held_up(gap.affected, *(cause.subject for cause in gap.causes)),
        notes=notes,
        affects=gap.affected,
        doubt=first.doubt,
        severity="note" if first.doubt and not gap.meant else None,
        proposals=lambda: chain(_renaming(gap), other_ways),
    )


def absent(gap: Missing) -> str:
    return "is not in the inputs" if gap.causes[0].doubt else "does not exist"


def held_up(affected: Sequence[Manifest], *shown: Manifest) -> list[Mark]:
    """The first few objects that a fault stops, but for those that the finding shows anyway."""
    seen = set(shown)
    others = [manifest for manifest in affected if manifest not in seen][:_MOST_HELD_UP]
    return [Mark(each, ("metadata", "name"), f"{each.ref.title} depends on it") for each in others]


def _renaming(gap: Missing) -> Iterator[Proposal]:
    certain = gap.causes[0].doubt is None
    only = next(iter(gap.candidates)) if certain and len(gap.candidates) == 1 else None
    if name := gap.meant or only:
        yield Proposal(
            f"change {gap.target.name} to {name}" if gap.target.name else f"name {name}",
            tuple(SetValue(cause.subject, cause.path, name) for cause in gap.causes),
            safe=certain and is_misspelling(gap.target.name, name, gap.candidates),
        )
