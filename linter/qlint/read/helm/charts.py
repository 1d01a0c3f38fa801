"""A local chart: its files and dependencies, and the copy that Helm is given."""

import json
import posixpath
from collections.abc import Iterator

from msgspec import Struct

from qlint import relevance
from qlint.core import limits
from qlint.core.documents import Data
from qlint.core.fields import maps_at, text_at
from qlint.read.file_types import CHART_FILE
from qlint.read.files import joined
from qlint.read.shelf import Shelf

# A schema's `$ref` makes Helm fetch, and a lock would not match the dependencies that are left.
_NOT_COPIED = ("values.schema.json", "Chart.lock", "requirements.yaml", "requirements.lock", ".helmignore")


class Chart(Struct, frozen=True, eq=False):
    folder: str
    metadata: Data
    files: dict[str, str]
    """The user's path for each path in the copy, with those of local dependencies."""
    dependencies: list[Data]
    """The entries for those that are at hand."""
    absent: list[Data]
    """The entries for those that would have to be fetched, and for the schedulers' own charts."""
    subcharts: "dict[str, Chart]"
    """The unpacked dependencies, by name and by alias."""


def load_chart(shelf: Shelf, folder: str, trail: tuple[str, ...] = ()) -> Chart:
    documents = shelf.parsed(joined(folder, CHART_FILE)).documents
    metadata = documents[0].data if documents else {}
    files = dict(_own_files(shelf, folder))
    declared = maps_at(metadata, "dependencies")
    requirements = joined(folder, "requirements.yaml")
    if shelf.source.kind(requirements) == "file":
        declared += [
            entry
            for each in shelf.parsed(requirements).documents
            for entry in maps_at(each.data, "dependencies")
        ]
    vendored = _listing(shelf, joined(folder, "charts"))
    undeclared = vendored.keys() - {text_at(entry, "name") for entry in declared}
    declared += [{"name": name} for name in sorted(undeclared) if vendored[name] != "file"]
    chart = Chart(folder, metadata, files, [], [], {})
    for entry in declared:
        is_at_hand = not _is_scheduler(entry) and _attach(shelf, chart, entry, (*trail, folder))
        (chart.dependencies if is_at_hand else chart.absent).append(entry)
    return chart


def _is_scheduler(entry: Data) -> bool:
    """Its values say all that rendering it would, and say it at the line where it can be changed."""
    is_local = text_at(entry, "repository").startswith("file://")
    return not is_local and relevance.chart_named(text_at(entry, "name")) is not None


def _attach(shelf: Shelf, chart: Chart, entry: Data, trail: tuple[str, ...]) -> bool:
    name, repository = text_at(entry, "name"), text_at(entry, "repository")
    if not name or "/" in name or "\\" in name or name.startswith(".") or "\0" in name + repository:
        return False
    places = [repository.removeprefix("file://")] if repository.startswith("file://") else []
    for place in (*places, f"charts/{name}"):
        folder = joined(chart.folder, place)
        if shelf.source.kind(joined(folder, CHART_FILE)) == "file":
            if folder in trail or len(trail) > limits.CHART_DEPTH or len(chart.files) > limits.RENDER_FILES:
                return False
            inner = chart.subcharts.get(name) or load_chart(shelf, folder, trail)
            chart.subcharts[name] = chart.subcharts[text_at(entry, "alias") or name] = inner
            chart.files.update({f"charts/{name}/{staged}": path for staged, path in inner.files.items()})
            return True
    archives = [
        each for each in _listing(shelf, joined(chart.folder, "charts")) if each.startswith(f"{name}-")
    ]
    archives = [each for each in archives if each.endswith(".tgz") and each[len(name) + 1] in "v0123456789"]
    chart.files.update({f"charts/{each}": joined(chart.folder, f"charts/{each}") for each in archives})
    return bool(archives)


def _listing(shelf: Shelf, folder: str) -> dict[str, str]:
    try:
        return dict(sorted(shelf.source.entries(folder).items()))
    except OSError:
        return {}


def _own_files(shelf: Shelf, folder: str) -> Iterator[tuple[str, str]]:
    pending = [""]
    while pending:
        inner = pending.pop()
        listing = _listing(shelf, joined(folder, inner))
        if inner and CHART_FILE in listing:
            continue
        for name, kind in listing.items():
            staged = posixpath.join(inner, name)
            if name.startswith(".") or staged in ("charts", *_NOT_COPIED):
                continue
            if kind == "folder":
                pending.append(staged)
            elif kind == "file" or shelf.source.kind(joined(folder, staged)) == "file":
                yield staged, joined(folder, staged)


def is_output(staged: str) -> bool:
    """Whether Helm prints this file of a chart, or uses it for what it prints."""
    parts = staged.split("/")
    while parts[0] == "charts" and len(parts) > 2:
        parts = parts[2:]
    return parts[0] in ("templates", "crds") or parts == ["values.yaml"]


def staged_files(shelf: Shelf, chart: Chart) -> dict[str, bytes]:
    needed = {
        staged: path for staged, path in chart.files.items() if is_output(staged) or staged.endswith(".tgz")
    }
    # A chart at the top of a repository has the whole repository for its files.
    if any(b".Files" in shelf.content(path) for path in needed.values()):
        needed = chart.files
    files = {staged: shelf.content(path) for staged, path in needed.items()}
    pending = [("", chart)]
    while pending:
        prefix, inner = pending.pop()
        # Helm checks that each dependency is there, and of the version asked for.
        entries = [{**entry, "repository": "", "version": ">=0.0.0-0"} for entry in inner.dependencies]
        metadata = {**inner.metadata, "apiVersion": "v2", "dependencies": entries}
        metadata.pop("kubeVersion", None)
        files[prefix + CHART_FILE] = json.dumps(metadata, ensure_ascii=False).encode(errors="replace")
        names = {text_at(entry, "name") for entry in entries} & inner.subcharts.keys()
        pending += [(f"{prefix}charts/{name}/", inner.subcharts[name]) for name in names]
    return files
