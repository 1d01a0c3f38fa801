"""The shape of the configuration file. The published JSON Schema is generated from it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from qlint.core.options import Severity
from qlint.core.settings import Platform, Scope, VolcanoPlugin

FORMAT_VERSION = 1

_Paths = tuple[Annotated[str, Meta(min_length=1)], ...]
_Release = Annotated[str, Meta(pattern=r"^v?[0-9]+\.[0-9]+", examples=["0.19"])]
_Depth = Annotated[int, Meta(ge=1)]
_RuntimeKind = Literal[
    "AdmissionCheck",
    "ClusterQueue",
    "ClusterTrainingRuntime",
    "Cohort",
    "LimitRange",
    "LocalQueue",
    "NamespaceQueue",
    "PodGroup",
    "PriorityClass",
    "Queue",
    "ResourceFlavor",
    "ResourceQuota",
    "RuntimeClass",
    "Topology",
    "TrainingRuntime",
    "WorkloadPriorityClass",
]


def _about(description: str) -> Meta:
    return Meta(description=description)


class _Table(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    pass


class ClusterTable(_Table, frozen=True, kw_only=True):
    """What to read and which cluster to assume. A named cluster adds to the top level."""

    paths: Annotated[_Paths, _about("Files and folders to check.")] = ()
    context: Annotated[_Paths, _about("Objects that exist elsewhere, and are not reported on.")] = ()
    helm_values: Annotated[_Paths, _about("More values files for local charts.")] = ()
    variables: Annotated[dict[str, str | int], _about("Values for placeholders.")] = {}
    scope: Annotated[Scope | None, _about("How much of the cluster the inputs are.")] = None
    namespace: Annotated[str | None, _about("For objects that name none.")] = None
    kueue_version: Annotated[_Release | None, _about("The Kueue release.")] = None
    kubernetes_version: Annotated[_Release | None, _about("The Kubernetes release.")] = None
    kubernetes_gates: Annotated[dict[str, bool], _about("Kubernetes' own feature gates.")] = msgspec.field(
        default_factory=dict, name="feature-gates"
    )
    platform: Annotated[Platform | None, _about("The distribution.")] = None
    operator_version: Annotated[_Release | None, _about("The Red Hat build of Kueue.")] = None
    openshift_ai_version: Annotated[_Release | None, _about("The OpenShift AI release.")] = None
    volcano_queue_depth: Annotated[_Depth | None, _about("Volcano's --max-queue-depth.")] = None
    volcano_namespace_queue_depth: Annotated[
        _Depth | None, _about("Volcano's --max-namespacequeue-depth.")
    ] = None
    volcano_namespace_queues: Annotated[bool | None, _about("Volcano's NamespaceQueue gate.")] = None
    volcano_plugin: Annotated[VolcanoPlugin | None, _about("Volcano's queue plugin.")] = None


class RuntimeTable(_Table, frozen=True, kw_only=True):
    """Objects that something makes at run time."""

    kind: _RuntimeKind
    name: Annotated[str, _about("A glob pattern.")] = "*"
    namespace: Annotated[str, _about("A glob pattern.")] = "*"
    spec: Annotated[dict[str, Any] | None, _about("Their spec, in which {namespace} is filled in.")] = None


class ConfigurationFile(ClusterTable, frozen=True, kw_only=True):
    """qlint.toml, or [tool.qlint] in pyproject.toml. Paths are relative to the file."""

    version: Annotated[Literal[1], _about("The version of this format.")] = 1
    exclude: Annotated[_Paths, _about("Files to leave out, written as in .gitignore.")] = ()
    select: Annotated[tuple[str, ...], _about("Only these rules, by name or glob pattern.")] = ()
    ignore: Annotated[tuple[str, ...], _about("Not these rules, by name or glob pattern.")] = ()
    severities: Annotated[dict[str, Severity], _about("Another severity, by rule.")] = {}
    rule_options: Annotated[dict[str, dict[str, Any]], _about("Options, by rule.")] = {}
    baseline: Annotated[str | None, _about("A file of findings to leave out.")] = None
    fail_on: Annotated[
        Literal["error", "warning", "note", "never"], _about("The mildest finding that fails the run.")
    ] = "error"
    fail_on_skipped: Annotated[bool, _about("Fail if anything about queues was not read.")] = False
    cache: Annotated[bool, _about("Use the cache in the user's cache folder.")] = True
    clusters: Annotated[dict[str, ClusterTable], _about("Named clusters, instead of those found.")] = {}
    runtime_objects: tuple[RuntimeTable, ...] = ()


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(ConfigurationFile)
    definitions = {name: _without_nulls(table) for name, table in schema["$defs"].items()}
    top = definitions.pop(ConfigurationFile.__name__)
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **top, "title": "qlint configuration", "$defs": definitions}


def _without_nulls(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null: a key is left out instead."""
    for field in table["properties"].values():
        if field.get("default", ...) is None:
            del field["default"]
            field.update(next(each for each in field.pop("anyOf") if each.get("type") != "null"))
        elif field.get("default") in ((), [], {}):
            del field["default"]
    return table
