"""The copy of a tree that kustomize is given.

kustomize has no offline mode, so it never sees the user's kustomization files: each is written anew, with
every reference either checked to be local and spelt as a path, or left out.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

from qlint.core.documents import Data
from qlint.core.fields import list_at, maps_at, text_at, value_at
from qlint.read.chunks import Chunk
from qlint.read.kustomize.forest import Forest, Tree
from qlint.read.kustomize.kustomizations import CHART_FIELDS, PLUGIN_FIELDS, Kustomization, canonical
from qlint.read.kustomize.patches import read_patches
from qlint.read.shelf import Shelf

_FILELESS_BUILTINS = frozenset(
    f"{name}Transformer"
    for name in (
        *("Annotations", "ImageTag", "Label", "Namespace", "Prefix", "PrefixSuffix", "ReplicaCount"),
        *("Suffix", "Patch", "PatchJson6902"),
    )
)


class Stage:
    def __init__(self, shelf: Shelf, forest: Forest, tree: Tree) -> None:
        self._shelf = shelf
        self._forest = forest
        self._tree = tree
        self._base = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in tree.files])
        self.folder = "./" + os.path.dirname(self._name(tree.top.file))
        self.partial = self._partial_members()

    def files(self) -> dict[str, bytes]:
        used = (each for member in self._tree.members for each in member.references if each.state == "file")
        files = {
            self._name(each.path): self._shelf.content(each.path) for each in used if each.role != "plugin"
        }
        for member in self._tree.members:
            files[self._name(member.file)] = json.dumps(self._rewritten(member), ensure_ascii=False).encode(
                errors="replace"
            )
        return files

    def source_of(self, staged: str) -> str:
        """The user's path for a path in the copy."""
        return os.path.join(self._base, staged)

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self._base).replace(os.sep, "/")

    def _partial_members(self) -> set[Kustomization]:
        """Those whose patches may aim at objects that were left out."""
        partial = set()
        for member in self._tree.members:
            if _leaves_out(member) or any(child in partial for child in self._forest.children(member)):
                partial.add(member)
        if partial or self._tree.top.is_component:
            partial |= {member for member in self._tree.members if member.is_component}
        return partial

    def _rewritten(self, member: Kustomization) -> Data:
        fields: Data = json.loads(json.dumps(member.fields))
        for reference in member.references:
            holder, key = value_at(fields, *reference.at[:-1]), reference.at[-1]
            if reference.state in ("remote", "missing"):
                holder[key] = None
                continue
            target = reference.path if reference.state == "file" else os.path.dirname(reference.path)
            # With `./` before it, kustomize cannot take a folder named like a host for a repository.
            local = "./" + os.path.relpath(target or ".", member.folder).replace(os.sep, "/")
            holder[key] = holder[key].removesuffix(reference.written) + local
        for name in (*CHART_FIELDS, *PLUGIN_FIELDS, "buildMetadata"):
            fields.pop(name, None)
        fields["transformers"] = [
            json.dumps(each) for each in builtin_transformers(self._shelf, member) or ()
        ]
        fields["patchesStrategicMerge"] = self._merge_patches_as_paths(member, fields)
        if member in self.partial:
            self._tolerate_absent_targets(member, fields)
        if member is self._tree.top:
            fields["buildMetadata"] = ["originAnnotations"]
            if member.is_component:
                fields |= {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}
        fields.setdefault("resources", [])
        return {name: _without_nulls(value) for name, value in fields.items()}

    def _merge_patches_as_paths(self, member: Kustomization, fields: Data) -> list[Any]:
        """kustomize tries an entry that does not parse as an address, so inline ones move to `patches`."""
        entries = list(enumerate(list_at(fields, "patchesStrategicMerge")))
        inline = [
            (index, entry)
            for index, entry in entries
            if not member.reference_at("patchesStrategicMerge", index)
        ]
        fields["patches"] = [{"patch": entry} for _, entry in inline] + list_at(fields, "patches")
        return [entry for index, entry in entries if (index, entry) not in inline]

    def _tolerate_absent_targets(self, member: Kustomization, fields: Data) -> None:
        """A patch with a `target` may match nothing; one without, and a generator that replaces, may not."""
        merges = [
            patch.merge.data
            for patch in read_patches(self._shelf, member)
            if patch.merge and not patch.has_target
        ]
        aimed = [{"patch": json.dumps(data), "target": _target_of(data)} for data in merges]
        fields["patches"] = aimed + [entry for entry in maps_at(fields, "patches") if entry.get("target")]
        fields["patchesStrategicMerge"] = []
        for name in ("configMapGenerator", "secretGenerator"):
            beneath = self._forest.tree(member).members[:-1]
            made = {text_at(each, "name") for inner in beneath for each in maps_at(inner.fields, name)}
            for generator in maps_at(fields, name):
                if text_at(generator, "name") not in made:
                    generator.pop("behavior", None)


def _leaves_out(member: Kustomization) -> bool:
    absent = any(each.state in ("remote", "missing") for each in member.references)
    return absent or any(member.fields.get(name) for name in (*CHART_FIELDS, "generators"))


def _target_of(patch: Data) -> Data:
    target = {"kind": text_at(patch, "kind"), "name": text_at(patch, "metadata", "name")}
    namespace = text_at(patch, "metadata", "namespace")
    return target | {"namespace": namespace} if namespace else target


def _without_nulls(value: Any) -> Any:
    """Left-out references lie at most in a list, in a map, in a list."""
    if type(value) is not list:
        return value
    return [
        {
            key: [each for each in inner if each is not None] if type(inner) is list else inner
            for key, inner in entry.items()
        }
        if type(entry) is dict
        else entry
        for entry in value
        if entry is not None
    ]


def builtin_transformers(shelf: Shelf, member: Kustomization) -> list[Data] | None:
    """Its `transformers`, or `None` if one is a plugin or reads files of its own."""
    configurations = list(_transformers(shelf, member))
    safe = all(
        each.get("apiVersion") == "builtin"
        and text_at(each, "kind") in _FILELESS_BUILTINS
        and "path" not in each
        for each in configurations
    )
    return configurations if safe else None


def _transformers(shelf: Shelf, member: Kustomization) -> Iterator[Data]:
    for index, entry in enumerate(list_at(member.fields, "transformers")):
        reference = member.reference_at("transformers", index)
        if reference:
            documents = shelf.parsed(reference.path).documents if reference.state == "file" else []
        else:
            documents = shelf.parse(Chunk(str(entry), member.file)).documents
        yield from [_unambiguous(document.data) for document in documents] or [{}]


def _unambiguous(configuration: Data) -> Data:
    """Without a second `Kind` or `apiversion`, which kustomize might read in place of the checked one."""
    fields: Data = canonical(configuration)
    checked = {"kind": "kind", "apiversion": "apiVersion"}
    return {key: value for key, value in fields.items() if checked.get(key.casefold(), key) == key}
