"""A kustomization's patches: what each aims at, and the values that it sets. kustomize applies them."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from qlint.core.documents import Data, Document, KeyPath, Origin
from qlint.core.fields import list_at, map_at, text_at, value_at
from qlint.read.embedded import parse_embedded
from qlint.read.kustomize.kustomizations import PATCH_FIELDS, Kustomization
from qlint.read.layers import ANY_INDEX, Layer
from qlint.read.shelf import Shelf

_LITERAL = re.compile(r"[\w.:-]+")


class Patch(Struct, frozen=True):
    at: KeyPath
    """Its entry in the kustomization."""
    kind: str
    name: str
    """Like `kind`, empty if it may be any."""
    has_target: bool
    merge: Document | None = None
    layers: tuple[Layer, ...] = ()

    def may_apply_to(self, data: Data) -> bool:
        # Prefixes and suffixes are added on the way, and a patch may use the name from any stage.
        name = text_at(data, "metadata", "name")
        return self.kind in ("", data.get("kind")) and name in (self.name or name)


def read_patches(shelf: Shelf, kustomization: Kustomization) -> Iterator[Patch]:
    for field in PATCH_FIELDS:
        for index, entry in enumerate(list_at(kustomization.fields, field)):
            yield from _read_entry(shelf, kustomization, (field, index), entry)


def _read_entry(shelf: Shelf, kustomization: Kustomization, at: KeyPath, entry: Any) -> Iterator[Patch]:
    target = map_at(entry, "target")
    kind, name = _literal(text_at(target, "kind")), _literal(text_at(target, "name"))
    reference = kustomization.reference_at(*at) or kustomization.reference_at(*at, "path")
    if reference and reference.state != "file":
        yield Patch(at, kind, name, bool(target))
        return
    inline = at if type(entry) is str else (*at, "patch")
    if reference:
        parsed = shelf.parsed(reference.path)
    else:
        parsed = parse_embedded(shelf, text_at(kustomization.fields, *inline), kustomization.origin, inline)
    if parsed.failure or parsed.is_template:
        yield Patch(at, kind, name, bool(target))
    for document in parsed.documents:
        own = text_at(document.data, "kind"), text_at(document.data, "metadata", "name")
        yield Patch(at, *((kind, name) if target else own), bool(target), document, tuple(_merged(document)))
    for operations, origin in parsed.lists:
        yield Patch(at, kind, name, bool(target), None, tuple(reversed(list(_operated(operations, origin)))))


def _literal(pattern: str) -> str:
    return pattern if _LITERAL.fullmatch(pattern) else ""


def _merged(patch: Document) -> Iterator[Layer]:
    """All but the fields that only say which object is meant."""
    paths: list[KeyPath] = [(key,) for key in patch.data if key not in ("apiVersion", "kind", "metadata")]
    for path in (*paths, ("metadata", "labels"), ("metadata", "annotations")):
        if (value := value_at(patch.data, *path)) is not None:
            yield Layer(value, patch.origin, path, path)


def _operated(operations: list[Any], origin: Origin) -> Iterator[Layer]:
    for index, operation in enumerate(operations):
        if text_at(operation, "op") in ("add", "replace") and "value" in operation:
            steps = text_at(operation, "path").split("/")[1:]
            prefix = tuple(
                ANY_INDEX if step == "-" else step.replace("~1", "/").replace("~0", "~") for step in steps
            )
            yield Layer(operation["value"], origin, prefix, (index, "value"))
