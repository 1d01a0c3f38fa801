"""What an unknown field was probably meant to be."""

from collections.abc import Iterator

from qlint.core.documents import Data, KeyPath, dotted
from qlint.core.fields import map_at
from qlint.core.manifests import Manifest
from qlint.core.nearest import nearest
from qlint.store.refusals import UnknownField
from qlint_schemas.catalog import Schema, kinds_of, schema_of

# Fields that one API version renamed, and names carried over from a neighbouring kind.
_COUNTERPARTS = {
    "cohort": ("cohortName", "parentName"),
    "cohortName": ("cohort", "parentName"),
    "parent": ("parentName", "parentCompositePodGroupName"),
    "parentName": ("parent", "parentCompositePodGroupName"),
    "policy": ("schedulingPolicy",),
    "minMember": ("minCount", "minAvailable"),
    "minAvailable": ("minMember",),
    "minCount": ("minGroupCount", "minMember"),
    "minGroupCount": ("minCount",),
    "podGroups": ("podGroupTemplates",),
    "podGroupTemplateName": ("templateName",),
    "nodeSelector": ("nodeLabels",),
    "capacity": ("capability",),
    "quota": ("nominalQuota",),
    "queueName": ("queue",),
    "queue": ("queueName",),
}


def unknown_field(manifest: Manifest, path: KeyPath, field: str) -> UnknownField:
    """For `field` of the map at `path`."""
    kind = manifest.ref.kind
    root = schema_of(kind.group, kind.name, manifest.version)
    free = _fields_at(root, path).keys() - map_at(manifest.data, *path).keys()
    versions = reversed(kinds_of(kind.group)[kind.name])
    known_in = next((v for v in versions if field in _fields_at(schema_of(*kind, v), path)), None)
    meant = next((name for name in _COUNTERPARTS.get(field, ()) if name in free), None)
    belongs_in = None
    if not meant and not known_in:
        belongs_in = next(_homes(root, manifest.data, path, field), None)
        meant = nearest(field, free) if belongs_in is None else None
    return UnknownField(
        subject=manifest,
        path=(*path, field),
        detail=f"{dotted(path) or 'the top level'} has no field {field}",
        meant=meant,
        belongs_in=belongs_in,
        known_in=known_in,
    )


def _fields_at(schema: Schema, path: KeyPath) -> dict[str, Schema]:
    for step in path:
        inner = schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
        schema = inner or schema.get("additionalProperties") or {}
    fields: dict[str, Schema] = schema.get("properties", {})
    return fields


def _homes(root: Schema, data: Data, path: KeyPath, field: str) -> Iterator[KeyPath]:
    """The maps nearby that could take the field and do not have it yet, nearest first."""
    children = _below(root, data, [path])
    parents = [path[:length] for length in reversed(range(len(path)))][:3]
    beside = [place for place in _below(root, data, parents[:1]) if place != path]
    for place in (*children, *parents, *_below(root, data, children), *beside):
        if field in _fields_at(root, place) and field not in map_at(data, *place):
            yield place


def _below(root: Schema, data: Data, places: list[KeyPath]) -> list[KeyPath]:
    """The maps one level down, those that are written out first. A list stands for its first item."""
    found: list[KeyPath] = []
    for place in places:
        written = map_at(data, *place)
        for name, schema in sorted(_fields_at(root, place).items(), key=lambda item: item[0] not in written):
            if "items" not in schema:
                found.append((*place, name))
            elif map_at(written, name, 0):
                found.append((*place, name, 0))
    return found
