"""The data of documents that an earlier run parsed, by their text. One cache entry holds all of a run's."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from msgspec import DecodeError, Raw, msgpack

from qlint.read.cache import Cache, cache_key

# Below this, writing the entry anew takes longer than parsing the new documents again.
_WORTH_SAVING = 50


class ParseCache:
    def __init__(self, cache: Cache, run: Iterable[str]) -> None:
        """`run` tells apart the runs that would only push each other's documents out."""
        self._cache = cache
        self._key = cache_key(["documents", *run])
        self._stored: dict[bytes, Raw] | None = None
        self._used: dict[bytes, Raw] = {}
        self._new = 0

    def get(self, text: str) -> tuple[int, Any] | None:
        """The offset at which the document starts, and its data."""
        if self._stored is None:
            self._stored = self._load()
        packed = self._stored.get(digest := _digest(text))
        if packed is None:
            return None
        self._used[digest] = packed
        start, data = msgpack.decode(packed)
        return start, data

    def put(self, text: str, start: int, data: Any) -> None:
        if "kind: Secret" not in text:
            self._used[_digest(text)] = Raw(msgpack.encode((start, data)))
            self._new += 1

    def save(self) -> None:
        if self._new >= _WORTH_SAVING:
            self._cache.put(self._key, msgpack.encode(self._used))

    def _load(self) -> dict[bytes, Raw]:
        try:
            return msgpack.decode(self._cache.get(self._key) or b"", type=dict[bytes, Raw])
        except DecodeError:
            return {}


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="surrogatepass")).digest()
