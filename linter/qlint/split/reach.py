"""Whether the inputs plainly hold the objects among which a missing one would be."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from qlint.core import kinds
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.nearest import is_misspelling
from qlint.core.unknown import PLACEHOLDER
from qlint.split.definitions import is_distinctive
from qlint.split.places import Place, around, contains
from qlint.split.references import named_by

_PROVIDED_BY_PLATFORMS = frozenset(
    {kinds.PRIORITY_CLASS, kinds.RUNTIME_CLASS, kinds.CLUSTER_ROLE, kinds.CLUSTER_TRAINING_RUNTIME}
)
"""Every distribution brings some of these, so a repository's own are never all of them."""
_ANY_WORD = "word"
_OPENSHIFT_AI_QUEUE = Ref(kinds.CLUSTER_QUEUE, "default")


class Reach:
    """A folder's objects of one kind are "the" objects of that kind for as far out as they are used."""

    def __init__(self, manifests: Sequence[Manifest], folders: Mapping[Manifest, Place]) -> None:
        self._manifests = manifests
        self._folders = folders
        self._reaches: dict[tuple[Kind, str], list[Place]] = {}

    def covers(self, ref: Ref, held: Sequence[Manifest]) -> bool:
        """`held` are the objects of the same kind and namespace. There is at least one."""
        if ref.kind in _PROVIDED_BY_PLATFORMS or ref == _OPENSHIFT_AI_QUEUE:
            return False
        if is_distinctive(ref.namespace):
            return True
        if (ref.kind, ref.namespace) not in self._reaches:
            self._reaches[ref.kind, ref.namespace] = self._reach_of(held)
        reaches = self._reaches[ref.kind, ref.namespace]
        namers = self._namers.get(ref, ())
        return all(any(contains(reach, folder) for reach in reaches) for folder in namers)

    def origin_of(self, ref: Ref) -> Place:
        """The folder around all that name it."""
        return around(self._namers.get(ref) or [()])

    @cached_property
    def _namers(self) -> dict[Ref, set[Place]]:
        namers: dict[Ref, set[Place]] = defaultdict(set)
        for manifest in self._manifests:
            if manifest in self._folders:
                for ref in named_by(manifest):
                    namers[ref].add(self._folders[manifest])
        return namers

    def _reach_of(self, held: Sequence[Manifest]) -> list[Place]:
        if not all(manifest in self._folders for manifest in held):
            return [()]  # Context is given in order to complete the picture.
        users: dict[Place, set[Place]] = defaultdict(set)
        for manifest in held:
            users[self._folders[manifest]].update(self._namers.get(manifest.ref, ()))
        if len(users) == 1 and not any(users.values()) and not held[0].ref.namespace:
            return [()]
        # Objects that nobody names were written for the folders next door.
        return list({around([folder, *named]) if named else folder[:-1] for folder, named in users.items()})


def is_slip(ref: Ref, held: Iterable[Ref]) -> bool:
    """A placeholder counts as a word, if both names have the same ones."""
    name, placeholders = PLACEHOLDER.sub(_ANY_WORD, ref.name), PLACEHOLDER.findall(ref.name)
    alike = (each.name for each in held if PLACEHOLDER.findall(each.name) == placeholders)
    return any(
        other != ref.name and is_misspelling(name, PLACEHOLDER.sub(_ANY_WORD, other)) for other in alike
    )
