"""All the local charts among the inputs."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set

from qlint import relevance
from qlint.core.inputs import Notice, Skipped
from qlint.core.settings import Settings
from qlint.read.file_types import CHART_FILE, FileType
from qlint.read.files import folder_of, joined
from qlint.read.harvest import Harvest
from qlint.read.helm.charts import Chart, is_output, load_chart
from qlint.read.helm.rendering import ChartReader
from qlint.read.renderers import Renderer
from qlint.read.shelf import Shelf

_OF_A_CHART = re.compile(r"(?:templates|crds|charts|ci|tests)/|[^/]*values[^/]*$|Chart\.|requirements\.")


class Charts:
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
        self._reader = ChartReader(shelf, renderer, settings, values)
        folders = {folder_of(path) for path, kind in files.items() if kind == "chart"}
        self._owners = {path: owner for path in files if (owner := _owner_of(path, folders))}
        self._charts = self._find_charts()
        self.claimed: Set[str] = self._owners.keys()
        self.takes_values = bool(self._charts)

    def read(self) -> dict[str, Harvest]:
        self._renderer.run_all(filter(None, map(self._reader.task, self._charts.values())))
        return {path: self._reader.read(chart) for path, chart in self._charts.items()}

    def read_supporting(self, kinds: frozenset[str], *, render: bool) -> dict[str, Harvest]:
        """No chart is rendered for their sake, but a class that one may define must not be called missing."""
        harvests = {}
        for path, owner in self._owners.items():
            if owner in self._charts or "templates/" not in path:
                continue
            if named := (self._shelf.kinds_named(path) or frozenset()) & relevance.NAMED_KINDS:
                reason = "a chart that does not concern queues is not rendered"
                harvests[path] = Harvest(skipped=[Skipped(path, reason, named)])
        return harvests

    def files_of(self, path: str) -> Iterable[str]:
        files = self._charts[path].files if path in self._charts else {}
        return [file for staged, file in files.items() if is_output(staged)]

    def strays(self, loose: Mapping[str, Harvest]) -> Iterable[Notice]:
        return ()

    def _find_charts(self) -> dict[str, Chart]:
        charts = {
            path: load_chart(self._shelf, folder_of(path))
            for path, owner in self._owners.items()
            if path == owner
        }
        inner = {each.folder for chart in charts.values() for each in chart.subcharts.values()}
        return {
            path: chart
            for path, chart in charts.items()
            if chart.folder not in inner and self._reader.concerns_queues(chart)
        }


def _owner_of(path: str, folders: Set[str]) -> str | None:
    """The outermost chart that has this file as a template, as values or within a dependency."""
    names = path.split("/")
    for depth in range(len(names)):
        folder = "/".join(names[:depth]) or "."
        if folder in folders and _OF_A_CHART.match("/".join(names[depth:])):
            return joined(folder, CHART_FILE)
    return None
