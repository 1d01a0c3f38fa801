"""What the objects of each cluster become once some documents are edited."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core.documents import Data, Document, KeyPath, Origin
from qlint.core.fields import text_at
from qlint.core.manifests import Manifest, identify
from qlint.core.options import NamedCluster
from qlint.engine import Run
from qlint.fixes.budget import Budget
from qlint.fixes.drafts import Address, Drafts, address_of
from qlint.fixes.files import Files
from qlint.fixes.regions import Changes
from qlint.fixes.splices import CannotEditError
from qlint.gathering import read_paths
from qlint.read.origins import DerivedOrigin, FileOrigin
from qlint.read.sources import FileSource, Overlay

_IDENTITY = (("kind",), ("metadata", "name"), ("metadata", "generateName"), ("metadata", "namespace"))


class _Held(NamedTuple):
    analysis: Analysis
    manifest: Manifest


class _Root(NamedTuple):
    """A kustomize root or a chart, as one configured cluster reads it."""

    folder: str
    cluster: str | None


class Rereader:
    def __init__(self, run: Run, budget: Budget) -> None:
        self._run = run
        self._budget = budget
        self._named: dict[str | None, NamedCluster] = {
            each.name: each for each in run.request.options.clusters
        }
        self._written_in = cache(self._index_documents)
        self._roots_using = cache(lambda file: set(self._find_roots(file)))
        self._rendered_before = cache(lambda root: self._render(root, run.request.source))

    def changes(self, drafts: Drafts) -> dict[Analysis, Changes]:
        """For every cluster that holds an edited object."""
        changes: dict[Analysis, dict[Manifest, Manifest]] = defaultdict(dict)
        for (analysis, manifest), data in (*self._read_plain(drafts), *self._read_rendered(drafts)):
            if data != manifest.data:
                changes[analysis][manifest] = _with_data(manifest, data, analysis)
        return dict(changes)

    def _read_plain(self, drafts: Drafts) -> Iterator[tuple[_Held, Data]]:
        for address, draft in drafts.items():
            for held, prefix in self._written_in(draft.original.file).get(address, ()):
                named = self._named.get(held.analysis.cluster.name)
                objects = draft.objects(self._run.request.options.variables_in(named))
                if prefix not in objects:
                    raise CannotEditError("the edited text no longer has the object")
                yield held, objects[prefix][0]

    def _index_documents(self, file: str) -> dict[Address, list[tuple[_Held, KeyPath]]]:
        found = defaultdict(list)
        for held in self._by_file.get(file, ()):
            if isinstance(origin := held.manifest.origin, FileOrigin):
                found[address_of(origin)].append((held, origin.prefix))
        return found

    def _read_rendered(self, drafts: Drafts) -> Iterator[tuple[_Held, Data]]:
        roots = sorted(
            {root for draft in drafts.values() for root in self._roots_using(draft.original.file)}, key=str
        )
        if not roots:
            return
        if not self._budget.pay_for_renders(len(roots)):
            raise CannotEditError("there is too much to render")
        source = self._run.request.source
        files = Files(source)
        edited = Overlay(source, files.edited(files.text_edits(drafts)))
        for root in roots:
            before, after = self._rendered_before(root), self._render(root, edited)
            if before.keys() != after.keys():
                raise CannotEditError("it renders to other objects, or not at all")
            for held in self._by_root[root]:
                key = _identity(held.manifest.data)
                if before.get(key) != after.get(key):
                    if before[key] != held.manifest.data:
                        raise CannotEditError("it renders otherwise on its own")
                    yield held, after[key]

    def _find_roots(self, file: str) -> Iterator[_Root]:
        """Those with an object from that file. A patch or a values file has none, and may be anybody's."""
        if file not in self._by_file:
            yield from self._by_root
        for held in self._by_file.get(file, ()):
            if isinstance(held.manifest.origin, DerivedOrigin):
                root = self._root_of(held)
                if root is None:
                    raise CannotEditError("an object is made from it in a way that cannot be repeated")
                yield root

    def _render(self, root: _Root, source: FileSource) -> dict[tuple[str, ...], Data]:
        request = replace(self._run.request, source=source)
        inputs = read_paths(request, [root.folder], self._named.get(root.cluster))
        return {_identity(each.data): each.data for each in inputs.documents if each.root == root.folder}

    def _root_of(self, held: _Held) -> _Root | None:
        folder, name = self._folders.get(held.manifest.origin), held.analysis.cluster.name
        return None if folder is None else _Root(folder, name if name in self._named else None)

    @cached_property
    def _folders(self) -> dict[Origin, str]:
        return {each.origin: each.root for each in self._run.inputs.documents if each.root is not None}

    @cached_property
    def _by_file(self) -> dict[str, list[_Held]]:
        found = defaultdict(list)
        for analysis in self._run.analyses:
            for manifest in analysis.cluster.manifests:
                found[manifest.origin.file].append(_Held(analysis, manifest))
        return dict(found)

    @cached_property
    def _by_root(self) -> dict[_Root, list[_Held]]:
        found = defaultdict(list)
        for held in (each for of_file in self._by_file.values() for each in of_file):
            if isinstance(held.manifest.origin, DerivedOrigin) and (root := self._root_of(held)):
                found[root].append(held)
        return dict(found)


def _identity(data: Data) -> tuple[str, ...]:
    return tuple(text_at(data, *path) for path in _IDENTITY)


def _with_data(old: Manifest, data: Data, analysis: Analysis) -> Manifest:
    """It keeps its origin, so that a further edit finds the same document."""
    named = identify(Document(data, old.origin), old.order, analysis.cluster.settings.fallback_namespace)
    ref = old.ref._replace(kind=named.ref.kind) if _identity(data) == _identity(old.data) else named.ref
    return replace(old, ref=ref, api_version=named.api_version, data=data)
