"""Cuts a project into the largest folders in which nothing is defined twice."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from qlint.core import kinds
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.split.definitions import (
    CLUSTER_QUEUES,
    GENERAL_SUPPORT,
    KUEUE_SETTINGS,
    QUEUE_SUPPORT,
    all_agree,
    key_of,
    marks_a_cluster,
)
from qlint.split.places import Place, around, is_rendered, outwards, sample_folders, words_of
from qlint.split.references import named_by

Leaves = Mapping[Place, Sequence[Manifest]]


class Part:
    """A folder, root or file whose documents surely belong to one cluster."""

    def __init__(self, place: Place, *, is_leaf: bool) -> None:
        self.place = place
        self.is_leaf = is_leaf
        self.words = words_of(place)
        self.manifests: list[Manifest] = []
        self.contested: set[Ref] = set()
        """What another part defines too, so that the two cannot be merged."""
        self.marks: set[Ref] = set()
        """Those of `contested` that show the other part to be another cluster."""

    @cached_property
    def definitions(self) -> dict[Ref, Manifest]:
        return {key: manifest for manifest in self.manifests if (key := key_of(manifest))}

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(key.kind for key in self.definitions)

    @cached_property
    def names(self) -> list[Ref]:
        return list(dict.fromkeys(ref for manifest in self.manifests for ref in named_by(manifest)))

    @property
    def has_queues(self) -> bool:
        return not self.kinds.isdisjoint(CLUSTER_QUEUES)


class Rivalries:
    """Which files and roots define the same thing."""

    def __init__(self, leaves: Leaves) -> None:
        self._leaves = leaves
        self._definers: dict[Ref, dict[Place, Manifest]] = defaultdict(dict)
        for leaf, manifests in leaves.items():
            for manifest in manifests:
                if key := key_of(manifest):
                    self._definers[key][leaf] = manifest
        self.contested = {
            key: definers for key, definers in self._definers.items() if _is_contested(key, definers)
        }
        self.marks = {key for key, definers in self.contested.items() if _shows_clusters(key, definers)}

    def among_roots(self) -> bool:
        """Whether kustomize roots or charts plainly make several clusters."""
        return any(sum(map(is_rendered, self.contested[key])) > 1 for key in self.marks)

    def torn_folders(self) -> set[Place]:
        """The folders that may hold more than one cluster."""
        torn: set[Place] = set()
        for definers in self.contested.values():
            for pair in pairwise(sorted(definers)):
                torn.update(outwards(around(pair)))
        for folder in self._installations():
            torn.update(outwards(folder[:-1]))
        return torn.union(*map(outwards, self._beside_namesakes(torn))) if self.marks else torn

    def _beside_namesakes(self, torn: Container[Place]) -> set[Place]:
        """Where `prod` and `dev` are rivals, `apps` is divided too if it has a `prod` or a `dev`."""
        words: set[str] = set()
        for key in self.marks:
            for one, other in pairwise(sorted(self.contested[key])):
                depth = len(around((one, other)))
                words |= words_of(one[depth : depth + 1]) ^ words_of(other[depth : depth + 1])
        rivals = {_part_place(leaf, torn) for definers in self.contested.values() for leaf in definers}
        return {
            leaf[:depth]
            for leaf in self._leaves
            if _part_place(leaf, torn) not in rivals
            for depth in range(len(leaf) - 1)
            if not words.isdisjoint(words_of(leaf[depth : depth + 1]))
        }

    def _installations(self) -> Iterable[Place]:
        """Folders with flavors of their own beside others, if they are samples or have Kueue's settings."""
        flavors = {
            leaf
            for key, definers in self._definers.items()
            if key.kind == kinds.RESOURCE_FLAVOR
            for leaf in definers
        }
        flavors_in = Counter(folder for leaf in flavors for folder in outwards(leaf))
        for settings in self._definers.get(KUEUE_SETTINGS, ()) if flavors else ():
            folder = next(folder for folder in outwards(settings[:-1]) if folder in flavors_in)
            if flavors_in[folder] < len(flavors):
                yield folder
        samples = {folder for leaf in flavors for folder in sample_folders(leaf)}
        yield from (folder for folder in samples if flavors_in[folder] < len(flavors))


def _is_contested(key: Ref, definers: Mapping[Place, Manifest]) -> bool:
    # Each application brings the Namespace that it needs, with the labels that it cares about.
    if len(definers) == 1 or key.kind == kinds.NAMESPACE:
        return False
    return key.kind not in GENERAL_SUPPORT or not all_agree(definers.values())


def _shows_clusters(key: Ref, definers: Mapping[Place, Manifest]) -> bool:
    if key.kind in QUEUE_SUPPORT:
        # Teams copy a flavor into their folders. Roots that share one are overlays of one base.
        return not all_agree(definers.values()) or all(map(is_rendered, definers))
    return marks_a_cluster(key)


def _part_place(leaf: Place, torn: Container[Place]) -> Place:
    return next((leaf[:depth] for depth in range(len(leaf)) if leaf[:depth] not in torn), leaf)


def cut_into_parts(leaves: Leaves, rivalries: Rivalries, torn: Container[Place]) -> list[Part]:
    parts: dict[Place, Part] = {}
    part_at: dict[Place, Part] = {}
    for leaf, manifests in leaves.items():
        place = _part_place(leaf, torn)
        if place not in parts:
            parts[place] = Part(place, is_leaf=place == leaf)
        part_at[leaf] = parts[place]
        parts[place].manifests.extend(manifests)
    for key, definers in rivalries.contested.items():
        for leaf in definers:
            part_at[leaf].contested.add(key)
            if key in rivalries.marks:
                part_at[leaf].marks.add(key)
    return list(parts.values())
