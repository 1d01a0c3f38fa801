"""Looks a name up from one part outwards, without entering another cluster."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from qlint.core import kinds
from qlint.core.kinds import Kind
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.split.definitions import ANY, NAMESPACE_POLICIES, QUEUE_SUPPORT, SETTINGS
from qlint.split.parts import Part
from qlint.split.places import Place, are_namesakes, is_sample, outwards
from qlint.split.references import parent_of

_BUILT_IN_QUEUE = Ref(kinds.QUEUE, "default")


class Found(Struct, frozen=True):
    parts: Sequence[Part] = ()
    """The nearest that may supply it. Several are equally near."""
    withheld_by: Part | None = None
    """With no supplier: a part that defines it, and that may or may not be another cluster."""


class Directory:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self._entries: dict[Ref, dict[Part, list[tuple[Ref, Manifest]]]] = defaultdict(dict)
        self._by_folder: dict[Ref, dict[Place, list[Part]]] = {}
        self._nearest_rivals: dict[tuple[Part, Ref], frozenset[Part]] = {}
        self.children: dict[Ref, dict[Ref, None]] = defaultdict(dict)
        """The queues that name each cohort or parent, in any part."""
        for part in parts:
            for key, manifest in part.definitions.items():
                for heading in _headings(key):
                    self._entries[heading].setdefault(part, []).append((key, manifest))
                if parent := parent_of(manifest):
                    self.children[parent][key] = None

    def definitions(self, heading: Ref, part: Part) -> list[tuple[Ref, Manifest]]:
        return self._entries[heading][part]

    def heading_for(self, ref: Ref) -> Ref:
        """A missing namespace, on either side, may be any."""
        if ref.namespace == UNSET_NAMESPACE and ref.name != ANY:
            return ref._replace(namespace=ANY)
        if ref.namespace and ref not in self._entries and ref.kind not in NAMESPACE_POLICIES:
            return ref._replace(namespace=UNSET_NAMESPACE)
        return ref

    def find(self, seeker: Part, heading: Ref, accept: Callable[[Part], bool] | None = None) -> Found:
        withheld_by = None
        for candidates in self._nearest_first(seeker, heading):
            open_to_it = [
                part
                for part in candidates
                if part is seeker or (_is_open(seeker, part, heading) and (not accept or accept(part)))
            ]
            suppliers = [part for part in open_to_it if not self._stands_apart(seeker, part, heading.kind)]
            if suppliers:
                return Found(_most_alike(seeker, suppliers))
            withheld_by = withheld_by or next(iter(open_to_it), None)
        return Found((), withheld_by)

    def _nearest_first(self, seeker: Part, heading: Ref) -> Iterator[list[Part]]:
        """The definers within each folder around the seeker."""
        if heading not in self._entries:
            return
        if heading not in self._by_folder:
            self._by_folder[heading] = defaultdict(list)
            for part in self._entries[heading]:
                for folder in outwards(part.place):
                    self._by_folder[heading][folder].append(part)
        by_folder, seen = self._by_folder[heading], 0
        for folder in outwards(seeker.place):
            if len(within := by_folder.get(folder, [])) > seen:
                seen = len(within)
                yield within

    def _stands_apart(self, seeker: Part, part: Part, kind: Kind) -> bool:
        """Whether `part`, though no rival of the seeker itself, looks like another cluster."""
        if part is seeker or not part.contested:
            return False
        if part.marks and self._has_nearer_rival(seeker, part):
            return True
        both_whole = kind in QUEUE_SUPPORT and kind in seeker.kinds and seeker.has_queues and part.has_queues
        return both_whole and not are_namesakes(seeker.place, part.place)

    def _has_nearer_rival(self, seeker: Part, part: Part) -> bool:
        mark = min(part.marks)
        if (seeker, mark) not in self._nearest_rivals:
            nearest = _most_alike(seeker, next(self._nearest_first(seeker, mark)))
            self._nearest_rivals[seeker, mark] = frozenset(nearest)
        return part not in self._nearest_rivals[seeker, mark]


def _is_open(seeker: Part, part: Part, heading: Ref) -> bool:
    # Every Volcano has this queue. A sample that redefines it for its own jobs does so for no others.
    if heading == _BUILT_IN_QUEUE and heading in part.names:
        return False
    if heading.kind in QUEUE_SUPPORT and _is_whole_sample(part, seeker):
        return False
    return part.marks.isdisjoint(seeker.marks)


def _is_whole_sample(part: Part, seeker: Part) -> bool:
    """Its flavors are for its own queues."""
    return part.has_queues and is_sample(part.place, seeker.place)


def _headings(key: Ref) -> list[Ref]:
    """The keys under which a definition is found."""
    if key.kind == SETTINGS:
        return [key, Ref(SETTINGS, key.name, ANY)]
    whole_kind = Ref(key.kind, ANY, key.namespace)
    return [key, whole_kind, key._replace(namespace=ANY)] if key.namespace else [key, whole_kind]


def _most_alike(seeker: Part, parts: list[Part]) -> list[Part]:
    """Of equally near parts, those whose paths share the most words with the seeker's. Samples come last."""
    if len(parts) == 1:
        return parts
    scores = [len(seeker.words & part.words) for part in parts]
    best = max(scores)
    alike = [part for part, score in zip(parts, scores, strict=True) if score == best]
    return [part for part in alike if not is_sample(part.place, seeker.place)] or alike
