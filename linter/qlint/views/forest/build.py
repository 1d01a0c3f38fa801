"""The graph's chains as trees, cut down to what a person can take in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from qlint.core import kinds
from qlint.core.manifests import Ref
from qlint.core.outcomes import Ceiling
from qlint.core.wording import counted, listed
from qlint.graph import closure
from qlint.views.amounts import amount_text, count_text
from qlint.views.standing import above, below, is_fault, outcome_of, state_of

if TYPE_CHECKING:
    from qlint.analysis import Analysis

_MOST_NODES = 150
_SOUND_CHILDREN_TO_TRY = (12, 5, 2, 0)
_TOPS = (kinds.CLUSTER_QUEUE, kinds.COHORT, kinds.POD_GROUP, kinds.COMPOSITE_POD_GROUP)


class Node(Struct, frozen=True):
    """A forest is a list of these, each after its parent and before its parent's next child."""

    title: str
    state: str
    details: tuple[str, ...]
    parent: int | None
    last: bool
    """Among its parent's children."""
    closes_ring: int | None = None
    """The node that this one would repeat."""

    @property
    def faulty(self) -> bool:
        return is_fault(self.state)


class Forest:
    def __init__(self, analysis: "Analysis") -> None:
        self._analysis = analysis
        self._ceilings: dict[Ref, list[Ceiling]] = defaultdict(list)
        for ceiling in analysis.ceilings():
            self._ceilings[ceiling.queue].append(ceiling)
        lone = (manifest.ref for manifest in analysis.outcomes if manifest.ref.kind in _TOPS)
        linked = (ref for ref in analysis.graph.nodes() if above(ref, analysis) or below(ref, analysis))
        self._states = {ref: state_of(ref, analysis) for ref in (*linked, *lone)}
        faulty = (ref for ref, state in self._states.items() if is_fault(state))
        self._troubled = closure(faulty, lambda ref: above(ref, analysis))

    @property
    def refs(self) -> Collection[Ref]:
        return self._states.keys()

    def roots(self) -> list[Ref]:
        graph = self._analysis.graph
        return [
            ref
            for ref in self.refs
            if not above(ref, self._analysis) or (graph.ring_above(ref) or [None])[0] == ref
        ]

    def nodes(self, roots: Sequence[Ref], *, whole: bool) -> list[Node]:
        """Every fault is shown. Of what is sound, as much as leaves the picture readable."""
        nodes = self._walk(roots, None)
        for sound_children in _SOUND_CHILDREN_TO_TRY:
            if whole or len(nodes) <= _MOST_NODES:
                break
            nodes = self._walk(roots, sound_children)
        return nodes

    def _walk(self, roots: Sequence[Ref], sound_children: int | None) -> list[Node]:
        nodes: list[Node] = []
        places: dict[Ref, int] = {}
        pending = self._siblings(roots, None, sound_children)
        while pending:
            item, parent, last = pending.pop()
            if isinstance(item, str):
                nodes.append(Node(item, "", (), parent, last))
            elif item in places and item in (self._analysis.graph.ring_above(item) or ()):
                nodes.append(Node(f"{item.title} again", self._states[item], (), parent, last, places[item]))
            else:
                places[item] = len(nodes)
                nodes.append(Node(item.title, self._states[item], self._details(item), parent, last))
                pending += self._siblings(below(item, self._analysis), places[item], sound_children)
        return nodes

    def _siblings(
        self, refs: Sequence[Ref], parent: int | None, sound: int | None
    ) -> list[tuple[Ref | str, int | None, bool]]:
        """Last first, for a stack. One line stands for those that are left out."""
        calm = [ref for ref in refs if ref not in self._troubled]
        hidden = (
            set(calm[sound:])
            if sound is not None and (parent is not None or len(calm) > _SOUND_CHILDREN_TO_TRY[0])
            else set()
        )
        items: list[Ref | str] = [ref for ref in refs if ref not in hidden]
        if hidden:
            more = "more " * any(ref.kind == calm[-1].kind for ref in refs if ref not in hidden)
            counts = Counter(ref.kind.name for ref in calm if ref in hidden)
            items.append(
                f"{listed(counted(number, more + kind) for kind, number in counts.items())} without faults"
            )
        return [(item, parent, index == len(items) - 1) for index, item in reversed(list(enumerate(items)))]

    def _details(self, ref: Ref) -> tuple[str, ...]:
        if standing := self._analysis.gangs.standings.get(ref):
            unit = "group" if standing.group.is_composite else "Pod"
            return (f"has {counted(standing.present, unit)}, needs {count_text(standing.group.needed)}",)
        if ref in self._ceilings:
            return _quota_lines(self._ceilings[ref])
        outcome = outcome_of(ref, self._analysis)
        pod_sets = outcome.pod_sets or () if outcome else ()
        flavors = dict.fromkeys(name for pod_set in pod_sets for name in pod_set.flavors.values())
        return (f"on {listed(flavors)}",) if flavors else ()


def _quota_lines(ceilings: Sequence[Ceiling]) -> tuple[str, ...]:
    by_flavor: dict[str, list[str]] = defaultdict(list)
    for row in ceilings:
        # Kueue's queues own a quota; Volcano's have a limit.
        amount = row.own if row.flavor else row.most
        if amount is not None and (amount != 0 or not row.flavor):
            by_flavor[f"{row.flavor}:" if row.flavor else "at most"].append(
                f"{amount_text(amount, row.resource)} {row.resource}"
            )
    return tuple(f"{lead} {', '.join(amounts)}" for lead, amounts in by_flavor.items())
