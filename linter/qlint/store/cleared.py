"""The objects in which an earlier run found no fault, by the checks that look at nothing but the object."""

from msgspec import msgpack

from qlint.core.manifests import Manifest
from qlint.read.cache_table import CacheTable


class Cleared:
    """With no table it is always empty. A fault is never kept, so every finding is made anew."""

    def __init__(self, table: CacheTable | None = None) -> None:
        self._table = table

    def __contains__(self, manifest: Manifest) -> bool:
        return bool(self._table and (content := _content(manifest)) and self._table.get(content))

    def add(self, manifest: Manifest) -> None:
        if self._table and (content := _content(manifest)):
            self._table.put(content, True)


def _content(manifest: Manifest) -> bytes | None:
    """`None` for what MessagePack cannot hold, such as a number past 64 bits."""
    kind, name, namespace, _ = manifest.ref
    try:
        return msgpack.encode((kind, manifest.api_version, name, namespace, manifest.data))
    except (OverflowError, UnicodeEncodeError):
        return None
