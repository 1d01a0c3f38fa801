"""The part of a cluster that has to be solved again after an edit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from qlint.analysis import Analysis
from qlint.core import kinds
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.fixes import trees
from qlint.graph import closure
from qlint.kube.controllers import TEMPLATE_PATHS
from qlint.kueue.keys import DEFAULT_QUEUE

SMALL_CLUSTER = 40
"""Up to this many objects, finding a part costs more than it saves."""

_QUEUE_KINDS = (*trees.TREE_KINDS, kinds.LOCAL_QUEUE)
_FALLBACK_QUEUES = ("default", "root")
_GROUPED_KINDS = (kinds.POD, kinds.KUEUE_WORKLOAD)
_NAMESPACE_WIDE_KINDS = (kinds.LIMIT_RANGE, kinds.RESOURCE_QUOTA, kinds.TRAINING_RUNTIME, *_QUEUE_KINDS)

Changes = Mapping[Manifest, Manifest]
"""Each edited object of a cluster, with what it has become."""


class Region(NamedTuple):
    manifests: Sequence[Manifest]
    """What to solve, in input order and not yet edited."""
    judged: Collection[Manifest]
    """All whose verdict the edit may change. The others are there only for their sake."""
    is_whole: bool = False


class _Index(NamedTuple):
    position: dict[Manifest, int]
    by_ref: dict[Ref, list[Manifest]]
    by_name: dict[str, list[Ref]]
    """Queues, which an edit may come to name."""
    by_namespace: dict[str, list[Ref]]
    shared_in: dict[str, list[Ref]]
    """By namespace, what its workloads may need without the graph showing it. Under "", what any may."""


class Regions:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._graph = analysis.graph
        self._subtree = cache(lambda top: self._with_dependents([top]))

    def around(self, changes: Changes, targets: Iterable[Manifest], most: int) -> Region:
        """`targets` are judged too. Past `most` objects it gives up, and answers with the whole cluster."""
        everything = self._analysis.cluster.manifests
        whole = Region(everything, everything, is_whole=True)
        if len(everything) <= SMALL_CLUSTER:
            return whole
        judged = {target.ref for target in targets}
        named: list[Ref] = []
        for old, new in changes.items():
            reached = self._reach(old, new)
            if reached is None or len(reached) > most:
                return whole
            judged |= reached
            named += self._queues_named(new)
        kept = self._with_needs([*judged, *named], most)
        if len(kept) > most:
            return whole
        manifests = sorted(self._manifests(kept), key=self._index.position.__getitem__)
        return Region([*manifests, *trees.stand_ins(self._analysis, kept)], self._manifests(judged))

    def _queues_named(self, edited: Manifest) -> list[Ref]:
        """The graph knows nothing of what an object names after its edit, or of what a refused job names."""
        namespace = self._manifests([Ref(kinds.NAMESPACE, edited.ref.namespace)])
        words = {*_FALLBACK_QUEUES, *_words([each.data for each in (edited, *namespace)])}
        return [ref for word in words for ref in self._index.by_name[word] if _can_name(edited.ref, ref)]

    def _reach(self, old: Manifest, new: Manifest) -> set[Ref] | None:
        """Whose verdicts may change with this object. `None` is anybody's."""
        ref, kind, verdict = old.ref, old.ref.kind, self._analysis.verdict(old)
        if kind in trees.TREE_KINDS:
            moved = new.ref != ref or trees.parent_named(old) != trees.parent_named(new)
            if moved or (verdict == "rejected" and kind == kinds.COHORT):
                return None
            if trees.counts_in_tree(old, verdict) and trees.shared_terms(old) == trees.shared_terms(new):
                return self._subtree(ref)
            return self._subtree([ref, *self._graph.ancestors(ref)][-1])
        if kind == kinds.NAMESPACE or (kind in _NAMESPACE_WIDE_KINDS and ref.namespace != UNSET_NAMESPACE):
            return self._with_dependents([ref, *self._index.by_namespace[ref.namespace or ref.name]])
        if kind == kinds.DEPLOYMENT and verdict in (None, "unmanaged"):
            return None  # It may be a controller's, with its flags.
        if self._stands_alone(old):
            return {ref, new.ref}
        if ref.namespace and verdict:
            return self._with_dependents([ref, new.ref, *self._index.shared_in[ref.namespace]])
        return None

    def _with_dependents(self, refs: Iterable[Ref]) -> set[Ref]:
        return closure(refs, self._graph.needed_by)

    def _with_needs(self, refs: Iterable[Ref], most: int) -> set[Ref]:
        entered: set[str] = set()

        def needs(ref: Ref) -> Iterator[Ref]:
            yield from (target for target, relation in self._graph.needs(ref).items() if relation != "allows")
            if ref.kind in trees.TREE_KINDS:
                yield from trees.companions(self._analysis, ref)
            if ref.namespace not in entered:
                entered.add(ref.namespace)
                yield Ref(kinds.NAMESPACE, ref.namespace)
                yield from self._index.shared_in[ref.namespace]

        return closure(
            [*refs, *self._index.shared_in[""], *self._index.shared_in[UNSET_NAMESPACE]], needs, most
        )

    def _manifests(self, refs: Iterable[Ref]) -> list[Manifest]:
        return [manifest for ref in refs for manifest in self._index.by_ref.get(ref, ())]

    def _stands_alone(self, manifest: Manifest) -> bool:
        """A workload that no other needs: each is judged alone."""
        ref = manifest.ref
        if not ref.namespace or ref.kind in _NAMESPACE_WIDE_KINDS or ref.kind in _GROUPED_KINDS:
            return False
        if ref.kind.group in (kinds.SCHEDULING, kinds.VOLCANO) or ref.kind == kinds.VOLCANO_COMMAND:
            return False
        is_workload = manifest in self._analysis.outcomes or ref.kind in TEMPLATE_PATHS
        return is_workload and "group" not in self._graph.needs(ref).values()

    @cached_property
    def _index(self) -> _Index:
        manifests = self._analysis.cluster.manifests
        index = _Index(
            {manifest: position for position, manifest in enumerate(manifests)},
            by_ref=defaultdict(list),
            by_name=defaultdict(list),
            by_namespace=defaultdict(list),
            shared_in=defaultdict(list),
        )
        for manifest in manifests:
            ref = manifest.ref
            index.by_ref[ref].append(manifest)
            index.by_namespace[ref.namespace].append(ref)
            if ref.kind in _QUEUE_KINDS:
                index.by_name[ref.name].append(ref)
            elif ref.kind == kinds.VOLCANO_COMMAND:
                index.shared_in[""].append(ref)
            elif ref.kind != kinds.NAMESPACE and not self._stands_alone(manifest):
                index.shared_in[ref.namespace].append(ref)
            if ref.kind == kinds.LOCAL_QUEUE and ref.name == DEFAULT_QUEUE:
                index.shared_in[ref.namespace].append(ref)
        return index


def _can_name(source: Ref, target: Ref) -> bool:
    return source.namespace == UNSET_NAMESPACE or target.namespace in ("", UNSET_NAMESPACE, source.namespace)


def _words(data: Any) -> Iterator[str]:
    """Every string value, and each part of one such as `cluster/team`."""
    pending = [data]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield from value.split("/")
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
