"""kustomize roots and Helm charts: groups of files that are read as one."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Protocol

from qlint.core.inputs import Notice
from qlint.core.progress import Progress
from qlint.core.settings import Settings
from qlint.read.cache import Cache
from qlint.read.file_types import FileType
from qlint.read.harvest import Harvest
from qlint.read.shelf import Shelf


class Packages(Protocol):
    """All those of one tool. Each is known by the path of its kustomization or its Chart.yaml."""

    claimed: Set[str]
    """The files that are not to be read on their own."""
    takes_values: bool

    def read(self) -> dict[str, Harvest]:
        """Those that concern queues."""

    def read_supporting(self, kinds: frozenset[str], *, render: bool) -> dict[str, Harvest]:
        """The objects of these kinds, from the others."""

    def files_of(self, path: str) -> Iterable[str]:
        """What the package at `path` draws on."""

    def strays(self, loose: Mapping[str, Harvest]) -> Iterable[Notice]:
        """The loose files that look as if they were meant to be in one."""


def find_packages(
    shelf: Shelf,
    files: Mapping[str, FileType],
    named: Set[str],
    settings: Settings,
    helm_values: Sequence[str],
    cache: Cache,
    progress: Progress,
) -> list[Packages]:
    """A tool's modules are imported only if the inputs may use it."""
    found: list[Packages] = []
    types = set(files.values())
    if "kustomization" in types or named:
        from qlint.read.kustomize.package import KustomizeRoots
        from qlint.read.renderers import Renderer

        found.append(KustomizeRoots(shelf, Renderer(cache, progress), files, named))
    if "chart" in types:
        from qlint.read.helm.package import Charts
        from qlint.read.renderers import Renderer

        found.append(Charts(shelf, Renderer(cache, progress), files, settings, helm_values))
    return found
