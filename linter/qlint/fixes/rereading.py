"""What the objects of each cluster become once some documents are edited."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core.documents import Data, Document
from qlint.core.fields import value_at
from qlint.core.manifests import Manifest, identify
from qlint.engine import Run
from qlint.fixes.drafts import Address, Drafts, address_of
from qlint.fixes.regions import Changes
from qlint.fixes.splices import CannotEditError
from qlint.read.origins import FileOrigin

_IDENTITY = (("kind",), ("metadata", "name"), ("metadata", "namespace"))


class Rereader:
    def __init__(self, run: Run) -> None:
        self._run = run

    def changes(self, drafts: Drafts) -> dict[Analysis, Changes]:
        """For every cluster that holds an edited object."""
        changes: dict[Analysis, dict[Manifest, Manifest]] = defaultdict(dict)
        for analysis, manifest, data in self._read_plain(drafts):
            if data != manifest.data:
                changes[analysis][manifest] = _with_data(manifest, data, analysis)
        return dict(changes)

    def _read_plain(self, drafts: Drafts) -> Iterator[tuple[Analysis, Manifest, Data]]:
        for address, draft in drafts.items():
            for analysis, manifest, origin in self._plain.get(address, ()):
                objects = draft.objects(self._variables(analysis))
                if origin.prefix not in objects:
                    raise CannotEditError("the edited text no longer has the object")
                yield analysis, manifest, objects[origin.prefix][0]

    @cached_property
    def _plain(self) -> dict[Address, list[tuple[Analysis, Manifest, FileOrigin]]]:
        found = defaultdict(list)
        for analysis in self._run.analyses:
            for manifest in analysis.cluster.manifests:
                if isinstance(origin := manifest.origin, FileOrigin):
                    found[address_of(origin)].append((analysis, manifest, origin))
        return found

    def _variables(self, analysis: Analysis) -> Mapping[str, str]:
        options = self._run.request.options
        named = [cluster.variables for cluster in options.clusters if cluster.name == analysis.cluster.name]
        return {**options.variables, **(named[0] if named else {})}


def _with_data(old: Manifest, data: Data, analysis: Analysis) -> Manifest:
    """It keeps its origin, so that a further edit finds the same document."""
    named = identify(Document(data, old.origin), old.order, analysis.cluster.settings.fallback_namespace)
    same_name = all(value_at(data, *path) == value_at(old.data, *path) for path in _IDENTITY)
    ref = old.ref._replace(kind=named.ref.kind) if same_name else named.ref
    return replace(old, ref=ref, api_version=named.api_version, data=data)
