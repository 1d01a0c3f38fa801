"""The dependencies that a chart or its subcharts lack: what they may define, and their values."""

from collections.abc import Iterator

from qlint import relevance
from qlint.core.documents import Data, Span
from qlint.core.fields import map_at, text_at, value_at
from qlint.core.inputs import Skipped
from qlint.read.file_types import CHART_FILE
from qlint.read.files import joined
from qlint.read.harvest import Harvest
from qlint.read.helm.charts import Chart
from qlint.read.helm.values import file_layers, merged, section, values_document
from qlint.read.layers import Layer
from qlint.read.origins import PinnedOrigin
from qlint.read.shelf import Shelf


def absent_names(chart: Chart) -> list[str]:
    """Switched on or not."""
    family = [chart]
    for member in family:
        family += dict.fromkeys(member.subcharts.values())
    return [text_at(entry, "name") for member in family for entry in member.absent]


def subchart_layers(shelf: Shelf, subchart: Chart, key: str, outer: list[Layer]) -> list[Layer]:
    """Its own defaults, under what its parent's values give it at `key`."""
    defaults = [subchart.files["values.yaml"]] if "values.yaml" in subchart.files else []
    return file_layers(shelf, defaults) + section(outer, key)


def read_absent(shelf: Shelf, chart: Chart, layers: list[Layer]) -> Harvest:
    harvest, family = Harvest(), [(chart, layers)]
    for member, own in family:
        values = merged(layer.value for layer in own)
        for key, entry in _switched_on(member.absent, values):
            name = text_at(entry, "name")
            if (kinds := relevance.kinds_in_chart(name, map_at(values, key))) != frozenset():
                harvest.skipped.append(Skipped(chart.folder, f"its dependency {name} is not fetched", kinds))
            if scheduler := relevance.chart_named(name):
                given = section(own, key) or [
                    Layer({}, PinnedOrigin(Span(joined(member.folder, CHART_FILE))))
                ]
                harvest.documents.append(values_document(scheduler, str(entry.get("version", "")), given))
        # Under one of its aliases only: they would multiply from level to level.
        keys = {member.subcharts.get(key): key for key, _ in _switched_on(member.dependencies, values)}
        family += [(inner, subchart_layers(shelf, inner, key, own)) for inner, key in keys.items() if inner]
    return harvest


def _switched_on(entries: list[Data], values: Data) -> Iterator[tuple[str, Data]]:
    """Each with the key of its values."""
    for entry in entries:
        if value_at(values, *text_at(entry, "condition").partition(",")[0].split(".")) is not False:
            yield text_at(entry, "alias") or text_at(entry, "name"), entry
