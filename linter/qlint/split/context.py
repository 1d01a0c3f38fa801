"""Objects that exist elsewhere, from `--context`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from qlint.core.documents import Document
from qlint.core.manifests import Manifest, Ref
from qlint.split.definitions import all_agree, key_of, rivalry
from qlint.split.places import contains, leaf_of, place_of


class Context:
    def __init__(self, manifests: Sequence[Manifest]) -> None:
        copies: dict[Ref, list[Manifest]] = defaultdict(list)
        for manifest in manifests:
            copies[key_of(manifest) or manifest.ref].append(manifest)
        self._agreed: dict[Ref, Manifest] = {}
        self._disputed: dict[Ref, str] = {}
        for key, rivals in copies.items():
            if all_agree(rivals):
                self._agreed[key] = rivals[0]
            else:
                self._disputed[key] = rivalry(key, (each.origin.file for each in rivals))

    def beside(
        self, own: Sequence[Manifest]
    ) -> tuple[list[Manifest], list[tuple[Manifest, Manifest]], dict[Ref, str]]:
        """What it adds to a cluster, what the cluster overrides, and what it leaves in doubt."""
        if not self._agreed and not self._disputed:
            return [], [], {}
        defined = {key_of(manifest) or manifest.ref: manifest for manifest in own}
        added = [manifest for key, manifest in self._agreed.items() if key not in defined]
        overridden = [
            (manifest, defined[key])
            for key, manifest in self._agreed.items()
            if key in defined and defined[key].ref == manifest.ref
        ]
        return added, overridden, {key: why for key, why in self._disputed.items() if key not in defined}


def told_apart(
    own: Sequence[Document], context: Sequence[Document], paths: Iterable[str], context_paths: Iterable[str]
) -> tuple[Sequence[Document], Sequence[Document]]:
    """A file that lies under both kinds of path belongs to the one that names it more closely."""
    both = set(map(leaf_of, own)).intersection(map(leaf_of, context)) if context else set()
    if not both:
        return own, context
    given = [(place_of(path), True) for path in paths] + [(place_of(path), False) for path in context_paths]
    closest_first = sorted(given, key=lambda each: -len(each[0]))
    is_own = {
        leaf: next((mine for place, mine in closest_first if contains(place, leaf)), True) for leaf in both
    }
    return (
        [document for document in own if is_own.get(leaf_of(document), True)],
        [document for document in context if not is_own.get(leaf_of(document), False)],
    )
