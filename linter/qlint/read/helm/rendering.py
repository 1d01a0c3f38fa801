"""Read one local chart: rendered if that is possible, else as far as its templates are plain YAML."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from qlint import relevance
from qlint.core import limits
from qlint.core.documents import Document, Span
from qlint.core.fields import text_at
from qlint.core.inputs import Skipped
from qlint.core.manifests import UNSET_NAMESPACE
from qlint.core.settings import Settings
from qlint.read.chunks import Chunk
from qlint.read.decoding import decode
from qlint.read.file_types import CHART_FILE, has_manifest_suffix
from qlint.read.files import joined
from qlint.read.harvest import Harvest
from qlint.read.helm.charts import Chart, is_output, staged_files
from qlint.read.helm.dependencies import absent_names, read_absent, subchart_layers
from qlint.read.helm.tracing import ChartOrigin, Template
from qlint.read.helm.values import bare_values, file_layers
from qlint.read.layers import Layer
from qlint.read.notices import ChartFailed, RendererFailed
from qlint.read.plain import is_object, read_plain
from qlint.read.renderers import Renderer, Task, find_program
from qlint.read.shelf import Shelf

# Whoever installs the chart chooses these two, so they are rendered as markers and become placeholders.
_RELEASE, _NAMESPACE = "qlint-rls", "qlint-release-namespace"
_SOURCE = re.compile(r"^---\n# Source: (.*)\n", re.MULTILINE)
_PLACE = re.compile(r"[\w.-]+/((?:charts/[\w.-]+/)*templates/[\w./-]+\w)(?::(\d+))?")
_BLANK_IMAGE = re.compile(r"""^(?:( +)|( *)- )image: (?=(?:""|'')?\n(?!\1 |\2   )).*""", re.MULTILINE)
_REQUIRED = "|".join(relevance.REQUIRED_FIELDS)
_BLANK = re.compile(rf"^(?P<lead>[ -]*+)(?P<key>{_REQUIRED}): ?(?:\"\"|''|\":\"|(?<= ))$", re.MULTILINE)


class ChartReader:
    def __init__(self, shelf: Shelf, renderer: Renderer, settings: Settings, values: Sequence[str]) -> None:
        self._shelf = shelf
        self._renderer = renderer
        self._settings = settings
        self._values = values
        self._program = cache(lambda: find_program("helm"))
        self.task = cache(self._plan)

    def concerns_queues(self, chart: Chart) -> bool:
        return self._prints_queues(chart) or any(map(relevance.chart_named, absent_names(chart)))

    def _prints_queues(self, chart: Chart) -> bool:
        """By its templates, or by values that are for them rather than for a scheduler's chart."""
        outputs = [path for staged, path in chart.files.items() if is_output(staged)]
        templates = [path for path in outputs if not path.endswith("values.yaml")]
        if not templates or text_at(chart.metadata, "type") == "library":
            return False
        return any(map(self._shelf.concerns_queues, (*outputs, *self._values)))

    def read(self, chart: Chart) -> Harvest:
        layers = file_layers(self._shelf, self._values_files(chart))
        harvest = read_absent(self._shelf, chart, layers)
        broken = [
            failure for path in self._values_files(chart) if (failure := self._shelf.parsed(path).failure)
        ]
        harvest.notices += broken
        if self._prints_queues(chart):
            harvest += self._render(chart, layers, is_reported=bool(broken))
        harvest.skipped += self._unused_values(chart, harvest.documents)
        harvest.documents = [replace(document, root=chart.folder) for document in harvest.documents]
        return harvest

    def _values_files(self, chart: Chart) -> list[str]:
        return [path for path in (chart.files.get("values.yaml"), *self._values) if path]

    def _unused_values(self, chart: Chart, documents: Sequence[Document]) -> Iterator[Skipped]:
        """Another environment's values may define what the default ones lack."""
        kinds = frozenset(each.data["kind"] for each in documents) or None
        for staged, path in chart.files.items():
            if not self._values and re.fullmatch(r"(?:values[^/]+|[^/]+values)\.ya?ml", staged):
                yield Skipped(path, "these values are used only if given as Helm values", kinds)

    def _plan(self, chart: Chart) -> Task | None:
        program = self._program()
        if not program or not self._prints_queues(chart) or len(chart.files) > limits.RENDER_FILES:
            return None
        files = {f"chart/{name}": content for name, content in staged_files(self._shelf, chart).items()}
        command = [program, "template", _RELEASE, "./chart", "--namespace", _NAMESPACE, "--skip-tests"]
        command += [f"--api-versions={api}" for api in relevance.QUEUE_APIS]
        if any(name.endswith(".tgz") for name in files):
            command.append("--skip-schema-validation")
        for index, path in enumerate(self._values):
            files[f"values-{index}.yaml"] = self._shelf.content(path)
            command.append(f"--values=values-{index}.yaml")
        return Task(tuple(command), files)

    def _render(self, chart: Chart, layers: list[Layer], *, is_reported: bool) -> Harvest:
        task = self.task(chart)
        if task is None:
            too_many = f"it has more than the limit of {limits.RENDER_FILES:,} files"
            return self._fall_back(
                chart, too_many if self._program() else "Helm is not installed (install helm)"
            )
        result = self._renderer.run(task)
        if not result.complaint and not result.mishap:
            return self._trace(chart, self._with_placeholders(decode(result.output)), layers)
        harvest = self._fall_back(chart, result.mishap or "it does not render")
        place = Span(joined(chart.folder, CHART_FILE))
        if result.mishap:
            harvest.notices.append(RendererFailed(place, chart.folder, result.mishap))
        elif result.complaint and not is_reported and not absent_names(chart):
            harvest.notices.append(_failure(chart, result.complaint, place))
        return harvest

    def _with_placeholders(self, output: str) -> str:
        settings = self._settings
        release = "release-name" if settings.scope == "complete" else "<release>"
        namespace = settings.namespace or ("default" if settings.scope == "complete" else UNSET_NAMESPACE)
        if settings.scope != "complete":
            # Charts leave the image to whoever installs them.
            output = _BLANK_IMAGE.sub(lambda line: line[0].rstrip("\"'") + "<image>", output)
        return output.replace(_NAMESPACE, namespace).replace(_RELEASE, release)

    def _trace(self, chart: Chart, output: str, layers: list[Layer]) -> Harvest:
        harvest, seen = Harvest(), Counter[tuple[str, str]]()
        template_at = cache(lambda path: Template(decode(self._shelf.content(path)), path))
        parts = _SOURCE.split(output)
        for source, text in zip(parts[1::2], parts[2::2], strict=True):
            path, values = self._template_of(chart, source, layers)
            if not self._values and self._settings.scope != "complete":
                text = _with_blanks_as_placeholders(text, decode(self._shelf.content(path)))
            printed = self._shelf.parse(Chunk(text, path))
            if printed.failure or printed.is_template:
                kinds = relevance.kinds_named(text.encode())
                harvest.skipped.append(Skipped(path, "what it renders does not parse", kinds))
            for data in (each.data for each in printed.documents if is_object(each)):
                outlined = template_at(path).outline_of(data, seen[path, data["kind"]])
                seen[path, data["kind"]] += 1
                harvest.documents.append(Document(data, ChartOrigin(data, outlined, values[::-1])))
        return harvest

    def _template_of(self, chart: Chart, source: str, layers: list[Layer]) -> tuple[str, list[Layer]]:
        """Helm names a template by its chart's name or alias, not by its folder."""
        inner, parts = chart, source.split("/")[1:]
        while len(parts) > 2 and parts[0] == "charts" and parts[1] in inner.subcharts:
            inner = inner.subcharts[parts[1]]
            layers, parts = subchart_layers(self._shelf, inner, parts[1], layers), parts[2:]
        return inner.files.get("/".join(parts), joined(inner.folder, CHART_FILE)), layers

    def _fall_back(self, chart: Chart, reason: str) -> Harvest:
        harvest = Harvest()
        unread: frozenset[str] | None = frozenset()
        for staged, path in chart.files.items():
            if not is_output(staged) or staged.endswith("values.yaml"):
                continue
            if b"{{" not in self._shelf.content(path) and has_manifest_suffix(path):
                harvest += read_plain(self._shelf, path)
            else:
                named = self._shelf.kinds_named(path)
                unread = None if named is None or unread is None else unread | named
        harvest.documents += bare_values(self._shelf, self._values_files(chart))
        harvest.skipped.append(
            Skipped(chart.folder, f"{reason}, so only its plain templates are read", unread)
        )
        return harvest


def _with_blanks_as_placeholders(printed: str, template: str) -> str:
    """Default values often leave a name or an image empty, for whoever installs the chart to give."""

    def placeholder(blank: re.Match[str]) -> str:
        is_from_values = re.search(rf"\b{blank['key']}: .*\{{\{{", template)
        return f"{blank['lead']}{blank['key']}: <{blank['key']}>" if is_from_values else blank[0]

    return _BLANK.sub(placeholder, printed)


def _failure(chart: Chart, complaint: str, fallback: Span) -> ChartFailed:
    lines = [line.strip() for line in complaint.splitlines() if line.strip() and "--debug" not in line]
    problem = " ".join(lines).removeprefix("Error: ")[:400]
    place = _PLACE.search(problem)
    if place and place[1] in chart.files:
        line = int(place[2] or 1)
        return ChartFailed(Span(chart.files[place[1]], line, 1, line, 1), chart.folder, problem)
    return ChartFailed(fallback, chart.folder, problem)
