"""Everything that one run is asked to do, from the configuration file and the command line together."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field

from qlint.core.settings import Settings

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
"""Worst first."""


class RuntimeObject(Struct, frozen=True, kw_only=True):
    """Objects that are made at run time. `name` and `namespace` are glob patterns."""

    kind: str
    name: str = "*"
    namespace: str = "*"
    spec: Mapping[str, Any] | None = None
    file: str = "qlint.toml"
    """Where it is declared."""


class Exclusions(Struct, frozen=True):
    """Patterns as in a .gitignore that lies in `folder`."""

    folder: str
    patterns: tuple[str, ...]


class NamedCluster(Struct, frozen=True, kw_only=True):
    name: str
    paths: tuple[str, ...]
    settings: Settings
    helm_values: tuple[str, ...] = ()
    variables: Mapping[str, str] = {}
    context: tuple[str, ...] = ()


class Options(Struct, frozen=True, kw_only=True):
    paths: tuple[str, ...] = (".",)
    """Files and folders; `-` is standard input."""
    exclude: tuple[str, ...] = ()
    configured_exclude: Exclusions | None = None
    context: tuple[str, ...] = ()
    variables: Mapping[str, str] = {}
    helm_values: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    clusters: tuple[NamedCluster, ...] = ()
    only_clusters: tuple[str, ...] = ()
    runtime_objects: tuple[RuntimeObject, ...] = ()
    select: tuple[str, ...] = ()
    """Rule names or glob patterns. Empty selects all."""
    ignore: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = {}
    rule_options: Mapping[str, Mapping[str, Any]] = {}
    baseline: str | None = None
    fail_on: Severity | Literal["never"] = "error"
    fail_on_skipped: bool = False
    cache: bool = True

    def variables_in(self, cluster: NamedCluster | None) -> Mapping[str, str]:
        return {**self.variables, **(cluster.variables if cluster else {})}
