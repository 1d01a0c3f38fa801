"""The data of documents that an earlier run parsed, by their text."""

from typing import Any

from msgspec import msgpack

from qlint.read.cache_table import CacheTable


class ParseCache:
    def __init__(self, table: CacheTable) -> None:
        self._table = table

    def get(self, text: str) -> tuple[int, Any] | None:
        """The offset at which the document starts, and its data."""
        packed = self._table.get(text.encode(errors="surrogatepass"))
        if packed is None:
            return None
        start, data = msgpack.decode(packed)
        return start, data

    def put(self, text: str, start: int, data: Any) -> None:
        if "kind: Secret" not in text:
            self._table.put(text.encode(errors="surrogatepass"), (start, data))
