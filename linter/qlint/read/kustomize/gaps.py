"""What a tree refers to and qlint leaves out, and the controller's settings that can still be read."""

import re
from collections.abc import Iterable, Iterator, Sequence

from qlint import relevance
from qlint.core.documents import Data, Document
from qlint.core.fields import list_at, map_at, maps_at, text_at
from qlint.core.inputs import Skipped
from qlint.read.decoding import decode
from qlint.read.files import joined
from qlint.read.harvest import Harvest
from qlint.read.helm.values import file_layers, values_document
from qlint.read.kustomize.forest import Tree
from qlint.read.kustomize.kustomizations import Kustomization, Reference
from qlint.read.kustomize.patches import Patch
from qlint.read.kustomize.tracing import generated_files
from qlint.read.layers import Layer, LayeredOrigin
from qlint.read.notices import BuildFailed
from qlint.read.origins import PinnedOrigin
from qlint.read.shelf import Shelf

_GATES_FLAG = re.compile(r"--feature-gates=([\w=,]+)")


def read_gaps(shelf: Shelf, tree: Tree) -> Harvest:
    harvest, root = Harvest(), tree.top.folder
    for member in tree.members:
        for reference in member.references:
            if reference.state == "remote":
                harvest += _remote(shelf, tree, member, reference)
            elif reference.state == "missing" and reference.role != "plugin":
                harvest += _missing(shelf, root, member, reference)
        if list_at(member.fields, "generators"):
            reason = f"the generator plugins of {member.file} are never run"
            harvest.skipped.append(Skipped(root, reason, _generated_kinds(shelf, member)))
        for index, chart in enumerate(maps_at(member.fields, "helmCharts")):
            harvest += _inflated_chart(shelf, root, member, index, chart)
    return harvest


def _remote(shelf: Shelf, tree: Tree, member: Kustomization, reference: Reference) -> Harvest:
    url, root = reference.written, tree.top.folder
    what = "base" if reference.role == "resource" else "file"
    harvest = Harvest(
        skipped=[Skipped(root, f"the remote {what} {url} is not fetched", relevance.kinds_at_remote(url))]
    )
    if version := relevance.kueue_release_at(url):
        # A release manifest is its chart with the default values, but for the flags that patches add.
        origin = PinnedOrigin(member.origin.locate(reference.at))
        gates = {"controllerManager": {"featureGates": list(_patched_gates(shelf, tree))}}
        harvest.documents.append(values_document("kueue", version, [Layer(gates, origin)], root))
    return harvest


def _patched_gates(shelf: Shelf, tree: Tree) -> Iterator[Data]:
    for file in sorted(tree.files):
        content = decode(shelf.content(file))
        if "controller-manager" in content:
            for setting in ",".join(_GATES_FLAG.findall(content)).split(","):
                name, _, value = setting.partition("=")
                if value in ("true", "false"):
                    yield {"name": name, "enabled": value == "true"}


def _missing(shelf: Shelf, root: str, member: Kustomization, reference: Reference) -> Harvest:
    is_folder = shelf.source.kind(reference.path) == "folder"
    problem = f"{reference.path} {'has no kustomization' if is_folder else 'does not exist'}"
    kinds = None if reference.role == "resource" else frozenset[str]()
    harvest = Harvest(skipped=[Skipped(root, problem, kinds)])
    # Secrets' files are often kept out of git, and a submodule that is not checked out is an empty folder.
    if reference.role != "generator" and not _is_in_empty_folder(shelf, reference.path):
        harvest.notices.append(BuildFailed(member.origin.locate(reference.at), member.folder, problem))
    return harvest


def _is_in_empty_folder(shelf: Shelf, path: str) -> bool:
    if shelf.source.kind(joined(path, "..")) == "folder" and shelf.source.kind(path) != "folder":
        return False
    while shelf.source.kind(path) != "folder" and (parent := joined(path, "..")) != path and path != ".":
        path = parent
    try:
        return not shelf.source.entries(path)
    except OSError:
        return False


def _generated_kinds(shelf: Shelf, member: Kustomization) -> frozenset[str] | None:
    """A plugin that only decrypts secrets, or wraps objects for other clusters, adds no queue here."""
    files = [each.path for each in member.references if each.at[0] == "generators" and each.state == "file"]
    names = {text_at(each.data, "kind") for file in files for each in shelf.parsed(file).documents}
    return frozenset() if names and names <= {"ksops", "SopsSecretGenerator", "PolicyGenerator"} else None


def _inflated_chart(shelf: Shelf, root: str, member: Kustomization, index: int, entry: Data) -> Harvest:
    name = text_at(entry, "name")
    chart = relevance.chart_named(name)
    reason = f"the chart {name} in {member.file} is not inflated"
    harvest = Harvest(skipped=[Skipped(root, reason, relevance.kinds_in_chart(name, entry))])
    if chart:
        files = [text_at(entry, "valuesFile"), *map(str, list_at(entry, "additionalValuesFiles"))]
        layers = [Layer({}, PinnedOrigin(member.origin.locate(("helmCharts", index))))]
        layers += file_layers(
            shelf, [joined(member.folder, file) for file in files if file and "\0" not in file]
        )
        layers.append(
            Layer(map_at(entry, "valuesInline"), member.origin, (), ("helmCharts", index, "valuesInline"))
        )
        harvest.documents.append(values_document(chart, str(entry.get("version", "")), layers, root))
    return harvest


def patched_settings(patches: Iterable[Patch], present: Sequence[Document]) -> Iterator[Document]:
    """A patch on a ConfigMap that was left out still holds the controller's whole configuration."""
    held = {key for each in present if each.data["kind"] == "ConfigMap" for key in map_at(each.data, "data")}
    for patch in patches:
        if patch.kind != "ConfigMap":
            continue
        for layer in patch.layers:
            entries = {layer.prefix[1]: layer.value} if len(layer.prefix) == 2 else layer.value
            if layer.prefix[:1] == ("data",) and type(entries) is dict and held.isdisjoint(entries):
                yield _config_map(patch.name, entries, layer)


def generated_settings(shelf: Shelf, member: Kustomization) -> Iterator[Document]:
    """For when kustomize does not run."""
    for key, path, origin in generated_files(shelf, member):
        if shelf.concerns_queues(path) or relevance.concerns_queues(ascii(key).encode()):
            text = decode(shelf.content(path))
            yield _config_map(key.replace("_", "-").lower(), {key: text}, Layer(text, origin, ("data", key)))


def _config_map(name: str, entries: Data, layer: Layer) -> Document:
    data = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name or "settings"},
        "data": entries,
    }
    whole = Layer({}, PinnedOrigin(layer.origin.locate(layer.inner)))
    return Document(data, LayeredOrigin(data, whole, lambda: [layer]))
