"""The kustomize roots and Helm charts among the inputs, and the files that are theirs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from qlint import relevance
from qlint.core.inputs import Notice, Skipped
from qlint.core.settings import Settings
from qlint.read.file_types import FileType
from qlint.read.files import folder_of, joined
from qlint.read.harvest import Harvest
from qlint.read.helm.charts import CHART_FILE, Chart, is_output, load_chart
from qlint.read.helm.rendering import ChartReader
from qlint.read.kustomize.forest import Forest, Tree
from qlint.read.kustomize.roots import RootReader
from qlint.read.kustomize.strays import find_fragments, find_strays
from qlint.read.renderers import Renderer
from qlint.read.shelf import Shelf

_OF_A_CHART = re.compile(r"(?:templates|crds|charts|ci|tests)/|[^/]*values[^/]*$|Chart\.|requirements\.")


class Packages:
    """Each is known by the path of its kustomization or its Chart.yaml."""

    def __init__(
        self,
        shelf: Shelf,
        renderer: Renderer,
        files: Mapping[str, FileType],
        named: Set[str],
        settings: Settings,
        values: Sequence[str],
    ) -> None:
        self._shelf = shelf
        self._renderer = renderer
        self._files = files
        kustomizations = [path for path, kind in files.items() if kind == "kustomization"]
        self._forest = Forest(shelf, kustomizations)
        self._root_reader = RootReader(shelf, self._forest, renderer)
        self._chart_reader = ChartReader(shelf, renderer, settings, values)
        self._roots = {
            tree.top.file: tree for tree in self._forest.roots if self._root_reader.concerns_queues(tree)
        }
        self._chart_folders = {folder_of(path) for path, kind in files.items() if kind == "chart"}
        self._charts = self._find_charts()
        self.takes_values = bool(self._charts)
        self._set_aside = dict(find_fragments(shelf, self._forest, kustomizations, named))

    def unclaimed(self) -> list[str]:
        """The files that are applied as they are."""
        claimed = self._forest.files | self._set_aside.keys()
        if self._chart_folders:
            claimed |= {path for path in self._files if self._chart_of(path)}
        return [path for path in self._files if path not in claimed]

    def files_of(self, path: str) -> Iterable[str]:
        if path in self._charts:
            return [file for staged, file in self._charts[path].files.items() if is_output(staged)]
        return sorted(self._roots[path].files) if path in self._roots else (path,)

    def read(self) -> dict[str, Harvest]:
        tasks = [
            *map(self._root_reader.task, self._roots.values()),
            *map(self._chart_reader.task, self._charts.values()),
        ]
        self._renderer.run_all(task for task in tasks if task)
        roots = {path: self._root_reader.read(tree) for path, tree in self._roots.items()}
        charts = {path: self._chart_reader.read(chart) for path, chart in self._charts.items()}
        return self._set_aside | roots | charts

    def read_supporting(self, kinds: frozenset[str], *, render: bool) -> dict[str, Harvest]:
        """From the roots and charts that do not concern queues."""
        harvests: dict[str, Harvest] = {}
        seen: set[tuple[str, str]] = set()
        for tree in self._forest.roots:
            if tree.top.file not in self._roots and self._may_define(tree, kinds):
                harvest = harvests[tree.top.file] = self._root_reader.read_supporting(
                    tree, kinds, render=render
                )
                keyed = {(each.origin.file, repr(each.data)): each for each in harvest.documents}
                harvest.documents = [each for key, each in keyed.items() if key not in seen]
                seen |= keyed.keys()
        for path in self._files if self._chart_folders else ():
            folder = self._chart_of(path)
            if not folder or joined(folder, CHART_FILE) in self._charts or "templates/" not in path:
                continue
            if named := (self._shelf.kinds_named(path) or frozenset()) & relevance.NAMED_KINDS:
                reason = "its chart does not concern queues, and is not rendered"
                harvests[path] = Harvest(skipped=[Skipped(path, reason, named)])
        return harvests

    def strays(self, harvests: Mapping[str, Harvest]) -> Iterator[Notice]:
        if self._forest.roots:
            loose = {path: harvests[path] for path in self.unclaimed() if path in harvests}
            yield from find_strays(self._forest.roots, loose)

    def _may_define(self, tree: Tree, kinds: frozenset[str]) -> bool:
        return any(not kinds.isdisjoint(self._shelf.kinds_named(file) or ()) for file in tree.files)

    def _chart_of(self, path: str) -> str | None:
        """The outermost chart that has this file as a template, as values or within a dependency."""
        if not self._chart_folders:
            return None
        names = path.split("/")
        for depth in range(len(names)):
            folder = "/".join(names[:depth]) or "."
            if folder in self._chart_folders and _OF_A_CHART.match("/".join(names[depth:])):
                return folder
        return None

    def _find_charts(self) -> dict[str, Chart]:
        paths = [
            path
            for path, kind in self._files.items()
            if kind == "chart" and self._chart_of(path) == folder_of(path)
        ]
        charts = {path: load_chart(self._shelf, folder_of(path)) for path in paths}
        inner = {each.folder for chart in charts.values() for each in chart.subcharts.values()}
        return {
            path: chart
            for path, chart in charts.items()
            if chart.folder not in inner and self._chart_reader.concerns_queues(chart)
        }
