"""A scheduler's chart as Flux or Argo CD installs it: a HelmRelease, an Application."""

from collections.abc import Iterator, Sequence

from qlint import relevance
from qlint.core.documents import Data, Document, KeyPath
from qlint.core.fields import list_at, map_at, maps_at, text_at, value_at
from qlint.core.inputs import Skipped
from qlint.read.embedded import parse_embedded
from qlint.read.files import folder_of
from qlint.read.harvest import Harvest
from qlint.read.helm.values import merged, values_document
from qlint.read.layers import Layer
from qlint.read.origins import PinnedOrigin
from qlint.read.shelf import Shelf


def read_release(shelf: Shelf, release: Document, documents: Sequence[Document]) -> Harvest:
    harvest = Harvest()
    if release.data["kind"] == "HelmRelease":
        return _flux_release(shelf, release, documents)
    spec: KeyPath = ("spec",) if release.data["kind"] == "Application" else ("spec", "template", "spec")
    sources = [(*spec, "sources", index) for index in range(len(list_at(release.data, *spec, "sources")))]
    for source in ((*spec, "source"), *sources):
        harvest += _argo_source(shelf, release, source)
    return harvest


def _flux_release(shelf: Shelf, release: Document, documents: Sequence[Document]) -> Harvest:
    spec = map_at(release.data, "spec")
    name, version = text_at(spec, "chart", "spec", "chart"), value_at(spec, "chart", "spec", "version")
    if not name:
        name = text_at(spec, "chartRef", "name")
        if repository := _neighbour(release, documents, "OCIRepository", name):
            name, version = (
                text_at(repository.data, "spec", "url"),
                value_at(repository.data, "spec", "ref", "tag"),
            )
    layers: list[Layer] = []
    is_whole = True
    for entry in maps_at(spec, "valuesFrom"):
        path = ("data", text_at(entry, "valuesKey") or "values.yaml")
        holder = _neighbour(release, documents, text_at(entry, "kind"), text_at(entry, "name"))
        if holder and text_at(holder.data, *path) and "targetPath" not in entry:
            layers += _embedded_layers(shelf, holder, path)
        else:
            is_whole = False
    layers.append(Layer(map_at(spec, "values"), release.origin, (), ("spec", "values")))
    return _wrap(release, name, version, layers, is_whole=is_whole)


def _neighbour(release: Document, documents: Sequence[Document], kind: str, name: str) -> Document | None:
    """In the same root, or else in the same folder. A generated ConfigMap's name may end in a hash."""
    for each in documents:
        if each.data["kind"] == kind and each.root == release.root:
            own = text_at(each.data, "metadata", "name")
            is_near = release.root or folder_of(each.origin.file) == folder_of(release.origin.file)
            if is_near and name in (own, own[:-11]):
                return each
    return None


def _argo_source(shelf: Shelf, release: Document, source: KeyPath) -> Harvest:
    data, helm = map_at(release.data, *source), (*source, "helm")
    name = text_at(data, "chart") or (
        text_at(data, "repoURL") if text_at(data, "repoURL").startswith("oci:") else ""
    )
    if "valuesObject" in map_at(data, "helm"):
        layers = [Layer(map_at(data, "helm", "valuesObject"), release.origin, (), (*helm, "valuesObject"))]
    else:
        layers = (
            list(_embedded_layers(shelf, release, (*helm, "values"))) if relevance.chart_named(name) else []
        )
    for index, parameter in enumerate(maps_at(data, "helm", "parameters")):
        layers.append(
            Layer(_nested(parameter), PinnedOrigin(release.origin.locate((*helm, "parameters", index))))
        )
    layers = layers or [Layer({}, release.origin, (), source)]
    return _wrap(
        release, name, data.get("targetRevision"), layers, is_whole=not list_at(data, "helm", "valueFiles")
    )


def _nested(parameter: Data) -> Data:
    """`custom.namespace_queue_enable=true`, as `--set` takes it."""
    text = str(parameter.get("value", ""))
    typed = {"true": True, "false": False}.get(
        text.lower(), int(text) if text.isdecimal() and len(text) < 19 else text
    )
    keys = text_at(parameter, "name").split(".", 8)
    values: Data = {keys.pop(): typed}
    while keys:
        values = {keys.pop(): values}
    return values


def _embedded_layers(shelf: Shelf, holder: Document, path: KeyPath) -> Iterator[Layer]:
    if text := text_at(holder.data, *path):
        yield from (
            Layer(each.data, each.origin)
            for each in parse_embedded(shelf, text, holder.origin, path).documents[:1]
        )


def _wrap(release: Document, name: str, version: object, layers: list[Layer], *, is_whole: bool) -> Harvest:
    chart, harvest = relevance.chart_named(name), Harvest()
    if chart and not is_whole:
        reason = f"some values of its {chart} chart are kept elsewhere"
        harvest.skipped.append(Skipped(release.origin.file, reason, relevance.INSTALLATION_KINDS))
    # Part of the values must not pass for "all defaults".
    if chart and (is_whole or relevance.chart_of_values(merged(each.value for each in layers), chart)):
        harvest.documents.append(values_document(chart, str(version or ""), layers, release.root))
    return harvest
