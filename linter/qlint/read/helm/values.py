"""The values of a scheduler's own chart, wrapped as one `HelmValues` document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from qlint import relevance
from qlint.core.documents import Data, Document
from qlint.core.fields import map_at
from qlint.core.kinds import HELM_VALUES
from qlint.read.layers import Layer, LayeredOrigin
from qlint.read.shelf import Shelf


def values_document(chart: str, version: str, layers: Sequence[Layer], root: str | None = None) -> Document:
    """`layers` hold values, and a later one overrides an earlier one."""
    data: Data = {
        "apiVersion": f"{HELM_VALUES.group}/v1",
        "kind": HELM_VALUES.name,
        "metadata": {"name": chart},
        "chart": chart,
        "values": merged(layer.value for layer in layers),
    }
    if version:
        data["version"] = version
    placed = [replace(layer, prefix=("values",)) for layer in layers]
    return Document(data, LayeredOrigin(data, placed[0], lambda: placed[:0:-1]), root)


def merged(all_values: Iterable[Data]) -> Data:
    """As Helm merges values: maps key by key, and anything else whole."""
    result: Data = {}
    for values in all_values:
        pending: list[tuple[Data, Data]] = [(result, values)]
        while pending:
            into, overrides = pending.pop()
            for key, value in overrides.items():
                below: Any = into.get(key)
                if type(value) is dict and type(below) is dict:
                    into[key] = dict(below)
                    pending.append((into[key], value))
                else:
                    into[key] = value
    return result


def file_layers(shelf: Shelf, paths: Iterable[str]) -> list[Layer]:
    return [Layer(each.data, each.origin) for path in paths for each in shelf.parsed(path).documents[:1]]


def section(layers: Iterable[Layer], key: str) -> list[Layer]:
    """What a wrapper chart's values hand down to one dependency."""
    return [
        Layer(map_at(each.value, key), each.origin, (), (*each.inner, key))
        for each in layers
        if key in each.value
    ]


def bare_values(shelf: Shelf, paths: Sequence[str]) -> Iterator[Document]:
    """Values files with no chart beside them are known by their keys."""
    layers = [layer for layer in file_layers(shelf, paths) if "kind" not in layer.value]
    if chart := relevance.chart_of_values(merged(layer.value for layer in layers), " ".join(paths)):
        yield values_document(chart, "", layers)
