"""Lay a caller's arguments over the configuration file."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, get_args

from msgspec.structs import asdict, replace

from qlint.config.load import load_options
from qlint.core.errors import QlintError
from qlint.core.options import SEVERITIES, Options, Severity
from qlint.core.progress import Progress, no_progress
from qlint.core.settings import Platform, Scope, Settings, VolcanoPlugin
from qlint.gathering import Request
from qlint.read.sources import GitIndex, WorkTree


class Arguments(TypedDict, total=False):
    """Each is the command-line flag of the same name."""

    config: str
    staged: bool
    progress: Progress
    exclude: Sequence[str]
    context: Sequence[str]
    variables: Mapping[str, str]
    helm_values: Sequence[str]
    only_clusters: Sequence[str]
    select: Sequence[str]
    ignore: Sequence[str]
    baseline: str
    fail_on: Severity | Literal["never"]
    fail_on_skipped: bool
    cache: bool
    scope: Scope
    namespace: str
    kueue_version: str
    kubernetes_version: str
    kubernetes_gates: Mapping[str, bool]
    platform: Platform
    operator_version: str
    openshift_ai_version: str
    volcano_queue_depth: int
    volcano_namespace_queue_depth: int
    volcano_namespace_queues: bool
    volcano_plugin: VolcanoPlugin


_Layer = TypeVar("_Layer", Options, Settings)

_ADDED_TO = ("exclude", "context", "helm_values", "ignore")
_CHOICES = {
    "scope": get_args(Scope),
    "platform": get_args(Platform),
    "volcano_plugin": get_args(VolcanoPlugin),
    "fail_on": (*SEVERITIES, "never"),
}


def resolve(paths: Sequence[str], arguments: Arguments) -> Request:
    given: dict[str, Any] = {name: value for name, value in arguments.items() if value is not None}
    _refuse_strange(given)
    options = load_options(given.get("config"))
    clusters = tuple(
        replace(
            cluster,
            settings=_overlaid(cluster.settings, given),
            variables={**cluster.variables, **given.get("variables", {})},
        )
        for cluster in options.clusters
    )
    options = replace(
        _overlaid(options, given),
        paths=tuple(paths) or options.paths,
        settings=_overlaid(options.settings, given),
        clusters=clusters,
    )
    source = GitIndex() if given.get("staged") else WorkTree()
    return Request(source, options, given.get("progress", no_progress))


def _refuse_strange(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if name not in Arguments.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise QlintError(f"{name} must be one of {', '.join(_CHOICES[name])}, not {value!r}")


def _overlaid(base: _Layer, given: Mapping[str, Any]) -> _Layer:
    return replace(base, **_overlay(asdict(base), given))


def _overlay(configured: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    changes = {}
    for name in configured.keys() & given.keys():
        old, new = configured[name], given[name]
        if isinstance(old, Mapping):
            new = {**old, **new}
        elif isinstance(old, tuple):
            new = (*(old if name in _ADDED_TO else ()), *([new] if isinstance(new, str) else new))
        changes[name] = new
    return changes
