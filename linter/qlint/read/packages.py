"""The kustomize roots and Helm charts among the inputs, and the files that are theirs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from qlint import relevance
from qlint.core.inputs import Notice, Skipped
from qlint.core.settings import Settings
from qlint.read.file_types import FileType
from qlint.read.files import STDIN, folder_of, is_within, joined
from qlint.read.harvest import Harvest
from qlint.read.helm.charts import CHART_FILE, Chart, is_output, load_chart
from qlint.read.helm.rendering import ChartReader
from qlint.read.kustomize.forest import Forest, Tree
from qlint.read.kustomize.kustomizations import kustomization_in
from qlint.read.kustomize.roots import RootReader
from qlint.read.kustomize.strays import find_strays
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
        self._set_aside = dict(self._find_fragments(kustomizations))

    def claims(self, path: str) -> bool:
        return path in self._forest.files or path in self._set_aside or self._chart_of(path) is not None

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
        harvests, seen = {}, set()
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
            loose = {path: harvest for path, harvest in harvests.items() if not self.claims(path)}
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

    def _find_fragments(self, kustomizations: Sequence[str]) -> Iterator[tuple[str, Harvest]]:
        """Files that no root uses, and that are likely no whole objects."""
        shelf = self._shelf
        parsed = {path: shelf.parsed(path) for path in kustomizations if path not in self._forest.files}
        broken = [path for path, each in parsed.items() if each.failure or each.is_template]
        patches_near: dict[str, set[str] | None] = {}
        for path, kind in self._files.items():
            if (
                kind != "manifest"
                or path == STDIN
                or path in self._forest.files
                or not shelf.concerns_queues(path)
            ):
                continue
            folder = folder_of(path)
            if folder not in patches_near:
                patches_near[folder] = self._patches_near(folder)
            patches = patches_near[folder]
            if owner := next((each for each in broken if is_within(path, folder_of(each))), None):
                notices: list[Notice] = [failure] if (failure := parsed[owner].failure) else []
                yield (
                    path,
                    Harvest([], notices, [Skipped(path, f"{owner} does not parse", shelf.kinds_named(path))]),
                )
            elif patches is not None and (
                path in patches or re.search(r"(?<!dis)patch[^/]*$|patches/[^/]*$", path)
            ):
                yield (
                    path,
                    Harvest(skipped=[Skipped(path, "it is a patch, and no root here uses it", frozenset())]),
                )

    def _patches_near(self, folder: str) -> set[str] | None:
        """`None` if neither the folder nor its parent has a kustomization, in the inputs or not."""
        files = (kustomization_in(self._shelf, each) for each in (folder, joined(folder, "..")))
        near = [found for file in files if file and (found := self._forest.get(file))]
        return (
            {each.path for found in near for each in found.references if each.role == "patch"}
            if near
            else None
        )
