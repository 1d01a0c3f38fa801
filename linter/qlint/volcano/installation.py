"""How Volcano is installed: what the settings say, else the inputs, else the defaults."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.cluster import Cluster
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, text_at
from qlint.core.manifests import Manifest
from qlint.core.settings import Settings
from qlint.core.unknown import Count, has_placeholder
from qlint.read.yaml_documents import parse_text
from qlint.volcano.components import (
    CHART_VALUES,
    CHART_WEBHOOKS,
    Component,
    Program,
    chart_components,
    deployed_components,
)
from qlint.volcano.scheduler_config import (
    BUILT_IN,
    CHART,
    CHART_FOR_NAMESPACE_QUEUES,
    SchedulerConfig,
    parse_config,
)

DEFAULT_DEPTH = 5
_CONFIG_KEY = "volcano-scheduler.conf"
_PROGRAMS: tuple[Program, ...] = ("admission", "controllers", "scheduler")
# What the admission service enables when it is given no list.
_PROGRAM_WEBHOOKS = CHART_WEBHOOKS - {"/podgroups/validate", "/cronjobs/validate"} | {"/podgroups/mutate"}


class ConfigFile(Struct, frozen=True, eq=False):
    """The scheduler's configuration, as text in a ConfigMap or in the chart's values."""

    manifest: Manifest
    path: KeyPath
    text: str
    data: Data | None
    """`None` if it is not a YAML map."""
    written: SchedulerConfig

    @property
    def loads(self) -> bool:
        return self.data is not None and not self.written.unknown_actions and not self.written.conflicting_drf


class Installation(Struct, frozen=True, kw_only=True):
    components: Mapping[Program, Component]
    ungated: frozenset[Program]
    """The programs that run without the NamespaceQueue feature gate."""
    webhooks: frozenset[str]
    exempt_namespaces: frozenset[str]
    queue_depth: Count
    admission_depth: Count
    controller_depth: Count
    protects_root: bool
    reads_owners: bool
    """Whether the PodGroup controller looks at the annotations of a Pod's owner."""
    scheduler_names: tuple[str, ...]
    config: SchedulerConfig
    config_file: ConfigFile | None
    config_assumed: bool
    gate_doubt: str | None = None
    """Set where only a values file's silence says that the gate is off."""
    dispute: str | None = None
    """Set where the inputs hold rival configurations."""

    def runs(self, webhook: str, namespace: str = "") -> bool:
        return webhook in self.webhooks and namespace not in self.exempt_namespaces


def read_installation(cluster: Cluster) -> Installation:
    components: dict[Program, Component] = {}
    files: list[ConfigFile] = []
    chart = None
    for manifest in cluster.manifests:
        kind = manifest.ref.kind
        if kind == kinds.DEPLOYMENT:
            components |= {component.program: component for component in deployed_components(manifest)}
        elif kind == kinds.CONFIG_MAP:
            files += _config_at(manifest, ("data", _CONFIG_KEY))
        elif kind == kinds.HELM_VALUES and manifest.data.get("chart") == "volcano":
            chart = manifest
    stock = CHART_FOR_NAMESPACE_QUEUES
    if chart:
        # What was rendered says more than the values that it was rendered from.
        components = {component.program: component for component in chart_components(chart)} | components
        files = _config_at(chart, (*CHART_VALUES, "scheduler_config_override")) + files
        stock = stock if map_at(chart.data, *CHART_VALUES).get("namespace_queue_enable") else CHART
    installation = _install(cluster.settings, components, files[-1] if files else None, stock, bool(chart))
    if chart and installation.ungated and _may_be_overridden(chart, cluster.settings):
        return replace(
            installation, gate_doubt="custom.namespace_queue_enable may be set outside these values"
        )
    if installation.config_assumed and (dispute := cluster.coverage.dispute(kinds.CONFIG_MAP)):
        # Only a queue's own capability binds under all of them.
        return replace(installation, config=CHART, dispute=dispute)
    return installation


def _may_be_overridden(chart: Manifest, settings: Settings) -> bool:
    """Values that come with no chart version are a loose file, to which `--set` may add."""
    silent = "namespace_queue_enable" not in map_at(chart.data, *CHART_VALUES)
    decided = settings.scope == "complete" or settings.volcano_namespace_queues is not None
    return silent and not decided and not chart.data.get("version")


def _config_at(manifest: Manifest, path: KeyPath) -> list[ConfigFile]:
    text = text_at(manifest.data, *path)
    if not text:
        return []
    data = next((document.data for document in parse_text(text, manifest.origin.file)), None)
    written = parse_config(data or {})
    if has_placeholder(text) and (data is None or any(map(has_placeholder, written.actions))):
        return []
    return [ConfigFile(manifest, path, text, data, written)]


def _install(
    settings: Settings,
    components: dict[Program, Component],
    file: ConfigFile | None,
    stock: SchedulerConfig,
    from_chart: bool,
) -> Installation:
    def depth(program: Program, flag: str, setting: int | None) -> Count:
        if setting is not None:
            return setting
        return components[program].number(flag, DEFAULT_DEPTH) if program in components else DEFAULT_DEPTH

    config = stock if file is None else file.written if file.loads else BUILT_IN
    if settings.volcano_plugin:
        config = config.with_queue_plugin(settings.volcano_plugin)
    admission, controllers = components.get("admission"), components.get("controllers")
    names = components["scheduler"].flags.get("scheduler-name", ()) if "scheduler" in components else ()
    nested = ("max-namespacequeue-depth", settings.volcano_namespace_queue_depth)
    return Installation(
        components=components,
        ungated=_ungated(settings.volcano_namespace_queues, components),
        webhooks=_webhooks(admission),
        exempt_namespaces=frozenset({"kube-system", _home(admission)}),
        queue_depth=depth("admission", "max-queue-depth", settings.volcano_queue_depth),
        admission_depth=depth("admission", *nested),
        controller_depth=depth("controllers", *nested),
        protects_root=not (admission and admission.is_off("enable-root-queue-protection")),
        reads_owners=not (controllers and controllers.is_off("inherit-owner-annotations")),
        scheduler_names=tuple(flag.value for flag in names) or ("volcano",),
        config=config,
        config_file=file,
        config_assumed=not (file or from_chart or settings.volcano_plugin),
    )


def _ungated(setting: bool | None, components: Mapping[Program, Component]) -> frozenset[Program]:
    if setting is not None:
        return frozenset(() if setting else _PROGRAMS)
    return frozenset(program for program, component in components.items() if not component.namespace_queues)


def _webhooks(admission: Component | None) -> frozenset[str]:
    if admission is None:
        return CHART_WEBHOOKS
    flag = admission.flag("enabled-admission")
    if flag is None:
        return _PROGRAM_WEBHOOKS
    return CHART_WEBHOOKS if has_placeholder(flag.value) else frozenset(map(str.strip, flag.value.split(",")))


def _home(admission: Component | None) -> str:
    flag = admission.flag("webhook-namespace") if admission else None
    return flag.value if flag else "volcano-system"
