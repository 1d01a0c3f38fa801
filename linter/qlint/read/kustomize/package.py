"""All the kustomize roots among the inputs."""

from collections.abc import Iterable, Mapping, Set

from qlint.core.inputs import Notice
from qlint.read.file_types import FileType
from qlint.read.harvest import Harvest
from qlint.read.kustomize.forest import Forest, Tree
from qlint.read.kustomize.roots import RootReader
from qlint.read.kustomize.strays import find_fragments, find_strays
from qlint.read.renderers import Renderer
from qlint.read.shelf import Shelf


class KustomizeRoots:
    takes_values = False

    def __init__(
        self, shelf: Shelf, renderer: Renderer, files: Mapping[str, FileType], named: Set[str]
    ) -> None:
        kustomizations = [path for path, kind in files.items() if kind == "kustomization"]
        self._shelf = shelf
        self._renderer = renderer
        self._forest = Forest(shelf, kustomizations)
        self._reader = RootReader(shelf, self._forest, renderer)
        self._roots = {
            tree.top.file: tree for tree in self._forest.roots if self._reader.concerns_queues(tree)
        }
        self._fragments = dict(find_fragments(shelf, self._forest, kustomizations, named))
        self.claimed: Set[str] = self._forest.files | self._fragments.keys()

    def read(self) -> dict[str, Harvest]:
        self._renderer.run_all(filter(None, map(self._reader.task, self._roots.values())))
        return self._fragments | {path: self._reader.read(tree) for path, tree in self._roots.items()}

    def read_supporting(self, kinds: frozenset[str], *, render: bool) -> dict[str, Harvest]:
        harvests: dict[str, Harvest] = {}
        seen: set[tuple[str, str]] = set()
        for tree in self._forest.roots:
            if tree.top.file not in self._roots and self._may_define(tree, kinds):
                harvest = harvests[tree.top.file] = self._reader.read_supporting(tree, kinds, render=render)
                # Overlays of one base would each give the same Namespace.
                keyed = {(each.origin.file, repr(each.data)): each for each in harvest.documents}
                harvest.documents = [each for key, each in keyed.items() if key not in seen]
                seen |= keyed.keys()
        return harvests

    def files_of(self, path: str) -> Iterable[str]:
        return sorted(self._roots[path].files) if path in self._roots else ()

    def strays(self, loose: Mapping[str, Harvest]) -> Iterable[Notice]:
        return find_strays(self._forest.roots, loose)

    def _may_define(self, tree: Tree, kinds: frozenset[str]) -> bool:
        return any(not kinds.isdisjoint(self._shelf.kinds_named(file) or ()) for file in tree.files)
