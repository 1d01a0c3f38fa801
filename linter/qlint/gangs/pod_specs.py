"""Where a workload of any kind keeps its pod specs."""

from functools import cache
from typing import Any

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at
from qlint.core.manifests import Manifest
from qlint.kube.controllers import TEMPLATE_PATHS
from qlint.store.concerns import is_third_party, is_workload
from qlint_schemas.catalog import Schema, kinds_of, schema_of

_EACH = "*"


def pod_specs(manifest: Manifest) -> list[tuple[KeyPath, Data]]:
    kind = manifest.ref.kind
    if (template := TEMPLATE_PATHS.get(kind)) is not None:
        return [((*template, "spec"), map_at(manifest.data, *template, "spec"))]
    found = []
    for route in _routes(kind, manifest.api_version):
        places: list[tuple[KeyPath, Any]] = [((), manifest.data)]
        for step in route:
            places = [((*path, key), value[key]) for path, value in places for key in _keys(value, step)]
        found += [(path, spec) for path, spec in places if type(spec) is dict]
    return found


def makes_pods(kind: kinds.Kind) -> bool:
    """As far as Kubernetes' scheduler is concerned."""
    modelled = kind.name in kinds_of(kind.group)
    return kind in TEMPLATE_PATHS or (modelled and is_third_party(kind) and is_workload(kind))


def _keys(value: Any, step: str) -> Any:
    if type(value) is dict:
        return value if step == _EACH else (step,) if step in value else ()
    return range(len(value)) if type(value) is list and step == _EACH else ()


@cache
def _routes(kind: kinds.Kind, api_version: str) -> list[tuple[str, ...]]:
    """Read off the kind's schema, so that a new job kind needs nothing here."""
    version = api_version.rpartition("/")[2]
    if not makes_pods(kind) or version not in kinds_of(kind.group)[kind.name]:
        return []
    routes = []
    pending: list[tuple[tuple[str, ...], Schema]] = [((), schema_of(kind.group, kind.name, version))]
    for route, schema in pending:
        fields = schema.get("properties", {})
        if "schedulingGroup" in fields:
            routes.append(route)
        elif inner := schema.get("items") or schema.get("additionalProperties"):
            pending.append(((*route, _EACH), inner))
        else:
            pending += [((*route, name), field) for name, field in fields.items()]
    return routes
