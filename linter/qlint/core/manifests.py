"""An object's identity in a cluster."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from qlint.core.documents import Data, Document, Origin
from qlint.core.fields import labels_at, map_at, text_at
from qlint.core.kinds import Kind, is_cluster_scoped

UNSET_NAMESPACE = "<namespace>"
"""The namespace of an object that names none. As a placeholder, it equals itself and may equal any other."""


class Ref(NamedTuple):
    """What a reference names. It need not exist."""

    kind: Kind
    name: str
    namespace: str = ""
    serial: int = 0
    """Keeps apart objects that have only a `generateName`."""

    def __str__(self) -> str:
        if not self.namespace:
            return f"{self.kind.name}/{self.name}"
        namespace = "default" if self.namespace == UNSET_NAMESPACE else self.namespace
        return f"{self.kind.name}/{namespace}/{self.name}"

    @property
    def title(self) -> str:
        """For sentences: `Job team-a/train`."""
        return f"{self.kind.name} {self.full_name}"

    @property
    def full_name(self) -> str:
        """With its namespace, if it names one: `team-a/train`."""
        return self.name if self.namespace in ("", UNSET_NAMESPACE) else f"{self.namespace}/{self.name}"


class Manifest(Struct, frozen=True, eq=False):
    """One definition of an object. Two manifests are equal only if they are the same one."""

    ref: Ref
    api_version: str
    data: Data
    """Shared between clusters: never change it."""
    origin: Origin
    order: int
    """Its place in the input order."""
    context: bool = False
    """It exists elsewhere: it resolves references, and is not reported on."""
    borrowed: bool = False
    """It is context here, and the user's own in another cluster of this run."""

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]

    @property
    def spec(self) -> Data:
        return map_at(self.data, "spec")

    @property
    def labels(self) -> dict[str, str]:
        return labels_at(self.data, "metadata", "labels")

    @property
    def annotations(self) -> dict[str, str]:
        return labels_at(self.data, "metadata", "annotations")


@lru_cache(maxsize=1024)
def _kind(api_version: str, name: str) -> Kind:
    return Kind(api_version.rpartition("/")[0], name)


def identify(document: Document, order: int, namespace: str, *, context: bool = False) -> Manifest:
    """Name a document, in `namespace` unless it gives its own. A nameless one gets the name ""."""
    data = document.data
    api_version = text_at(data, "apiVersion")
    kind = _kind(api_version, text_at(data, "kind"))
    metadata = map_at(data, "metadata")
    name, serial = text_at(metadata, "name"), 0
    if not name:
        name, serial = text_at(metadata, "generateName"), order + 1
    home = "" if is_cluster_scoped(kind) else text_at(metadata, "namespace") or namespace
    return Manifest(Ref(kind, name, home, serial), api_version, data, document.origin, order, context)
