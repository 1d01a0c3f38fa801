"""Completes a group with what it needs from the parts outside it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from qlint.core import kinds
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.split.definitions import (
    ANY,
    GROUPS,
    KUEUE_SETTINGS,
    NAMESPACE_POLICIES,
    QUEUES,
    SETTINGS,
    VOLCANO_SETTINGS,
    all_agree,
    is_distinctive,
    key_of,
    rivalry,
    title_of,
)
from qlint.split.directory import Directory
from qlint.split.parts import Part
from qlint.split.places import are_namesakes, contains, path_of
from qlint.split.references import named_by, parent_of

_Wanted = dict[Ref, dict[Part, None]]
"""Names, each with the parts from which it is looked up."""


class Borrower:
    """`borrowed` and `doubts` are filled by `complete`."""

    def __init__(self, group: Sequence[Part], directory: Directory, most_relatives: int) -> None:
        self.borrowed: dict[Manifest, Part] = {}
        self.doubts: dict[Ref, str] = {}
        """What was left out although it is defined somewhere, and why."""
        self._group = group
        self._directory = directory
        self._relatives_left = most_relatives
        self._related = dict.fromkeys(group)
        self._has = {key for part in group for key in part.definitions}
        self._asked: set[Ref] = set()
        self._families: set[Ref] = set()
        self._missing: _Wanted = {}
        self._pending = [(manifest, part) for part in group for manifest in part.manifests]

    def complete(self) -> None:
        self._follow_names()
        self._borrow_lookalikes()
        self._follow_names()
        self._borrow_surroundings()
        self._follow_names()

    def _follow_names(self) -> None:
        """In waves, so that the group's own names are settled before those of what it borrowed."""
        while self._pending:
            wave, self._pending = self._pending, []
            wanted: _Wanted = defaultdict(dict)
            for manifest, part in wave:
                for ref in named_by(manifest):
                    wanted[ref][part] = None
            for ref, seekers in wanted.items():
                if ref not in self._has and ref not in self._asked and not self._borrow(ref, seekers):
                    self._missing[ref] = seekers
            for manifest, part in wave:
                self._borrow_relatives(manifest, part)

    def _borrow_relatives(self, manifest: Manifest, part: Part) -> None:
        """References run backwards too: a queue's children and siblings change what it can get."""
        for family in (manifest.ref, parent_of(manifest)):
            if family not in self._directory.children or family in self._families:
                continue
            self._families.add(family)
            children = self._directory.children[family]
            if len(children) > self._relatives_left and not self._has.issuperset(children):
                self.doubts[next(iter(children))._replace(name=ANY)] = (
                    f"{family.title} has members in too many other folders to gather for each rival"
                )
                continue
            for child in children:
                if child not in self._has and child not in self._asked:
                    self._relatives_left -= 1
                    self._borrow(child, [part])

    def _borrow_lookalikes(self) -> None:
        """For a name that nothing defines: the objects among which it was probably meant to be."""
        for ref, seekers in list(self._missing.items()):
            heading = Ref(ref.kind, ANY, ref.namespace)
            if ref.kind not in GROUPS and heading not in self._asked:
                supplies = partial(self._supplies, ref, next(iter(seekers)))
                self._borrow(heading, seekers, supplies, quietly=True)

    def _supplies(self, ref: Ref, seeker: Part, other: Part) -> bool:
        """A part nearby supplies a kind unless it uses its objects of that kind itself."""
        if other in self._related or are_namesakes(seeker.place, other.place):
            return True
        nearby = is_distinctive(ref.namespace) or contains(other.place[:-1], seeker.place)
        return nearby and all(name.kind != ref.kind for name in other.names)

    def _borrow_surroundings(self) -> None:
        """What applies without being named. It is looked up from where the queues are."""
        seekers = [part for part in self._related if part.has_queues] or list(self._related)
        own_queues = seekers[0].has_queues

        def applies_here(other: Part) -> bool:
            above = other.is_leaf and contains(other.place[:-1], seekers[0].place)
            is_another = other.has_queues and (own_queues or bool(other.marks))
            return other in self._related or above or not is_another

        for settings in (KUEUE_SETTINGS, VOLCANO_SETTINGS):
            if settings not in self._has:
                self._borrow(settings._replace(namespace=ANY), seekers, applies_here)
        self._borrow(Ref(kinds.NODE, ANY), seekers, applies_here, quietly=True)
        if any(key.kind == kinds.NAMESPACE_QUEUE for key in self._has):
            self._borrow(Ref(kinds.CLUSTER_ROLE_BINDING, ANY), seekers, applies_here, quietly=True)
        manifests = [*(manifest for part in self._group for manifest in part.manifests), *self.borrowed]
        for namespace in dict.fromkeys(manifest.ref.namespace for manifest in manifests):
            if namespace not in ("", UNSET_NAMESPACE):
                self._borrow(Ref(kinds.NAMESPACE, namespace), seekers[:1])
                self._borrow(Ref(kinds.LOCAL_QUEUE, "default", namespace), seekers[:1], applies_here)
                for kind in sorted(NAMESPACE_POLICIES):
                    self._borrow(Ref(kind, ANY, namespace), seekers[:1], applies_here)

    def _borrow(
        self,
        ref: Ref,
        seekers: Iterable[Part],
        accept: Callable[[Part], bool] | None = None,
        *,
        quietly: bool = False,
    ) -> bool:
        """Take the nearest definitions of `ref` where they agree. Says whether any part offers one."""
        self._asked.add(ref)
        if ref in self._has:
            return True
        heading = ref if ref.kind == SETTINGS else self._directory.heading_for(ref)
        offers: dict[Ref, dict[Part, Manifest]] = defaultdict(dict)
        withheld_by = None
        for seeker in seekers:
            found = self._directory.find(seeker, heading, accept)
            withheld_by = withheld_by or found.withheld_by
            for part in found.parts:
                for key, manifest in self._directory.definitions(heading, part):
                    offers[key][part] = manifest
        if not offers and withheld_by and not quietly:
            place = path_of(withheld_by.place)
            self.doubts[ref] = f"{title_of(ref)} is defined only in {place}, which looks like another cluster"
        disputed = [
            key for key, rivals in offers.items() if key not in self._has and not all_agree(rivals.values())
        ]
        for key in disputed:
            self.doubts[key] = rivalry(key, (path_of(part.place) for part in offers[key]))
        # Half of one cluster's settings would be worse than none.
        if not (disputed and ref.kind == SETTINGS):
            for key, rivals in offers.items():
                if key not in self._has and key not in self.doubts:
                    self._take(key, rivals)
        return bool(offers)

    def _take(self, key: Ref, copies: dict[Part, Manifest]) -> None:
        first, manifest = next(iter(copies.items()))
        self._has.add(key)
        self.borrowed[manifest] = first
        if key.kind == SETTINGS:
            self.borrowed.update((piece, first) for piece in first.manifests if key_of(piece) == key)
        # Equal copies may still lead to rivals that differ, so the search goes on from each.
        self._pending.extend((copy, part) for part, copy in copies.items())
        if len(copies) == 1 or key.kind in QUEUES:
            self._related.update(dict.fromkeys(copies))
