"""The files of one run, each read, judged and parsed at most once."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from qlint import relevance
from qlint.core import limits
from qlint.read.chunks import Chunk
from qlint.read.decoding import as_utf8, decode
from qlint.read.files import FileSource
from qlint.read.parse_cache import ParseCache
from qlint.read.parsed import Parsed

_LARGEST_KEPT = 2**18


class Shelf:
    def __init__(self, source: FileSource, variables: Mapping[str, str], cache: ParseCache | None) -> None:
        self._cache = cache
        self.source = source
        self.variables = variables
        self.errors: dict[str, OSError] = {}
        self._contents: dict[str, bytes] = {}
        self._concerned: dict[str, bool] = {}
        self._kinds: dict[str, frozenset[str] | None] = {}
        self._parsed: dict[str, Parsed] = {}

    def content(self, path: str) -> bytes:
        """Empty for a file that cannot be read, which `errors` then has."""
        content = self._contents.get(path)
        if content is None:
            try:
                content = self.source.read(path)
            except OSError as error:
                self.errors[path], content = error, b""
            if len(content) <= _LARGEST_KEPT:
                self._contents[path] = content
        return content

    def concerns_queues(self, path: str) -> bool:
        concerned = self._concerned.get(path)
        if concerned is None:
            concerned = self._concerned[path] = relevance.concerns_queues(as_utf8(self.content(path)))
        return concerned

    def concerned_files(self) -> set[str]:
        return {path for path, concerned in self._concerned.items() if concerned}

    def kinds_named(self, path: str) -> frozenset[str] | None:
        if path not in self._kinds:
            self._kinds[path] = relevance.kinds_named(as_utf8(self.content(path)))
        return self._kinds[path]

    def parsed(self, path: str) -> Parsed:
        parsed = self._parsed.get(path)
        if parsed is None:
            content = self.content(path)
            text = decode(content) if len(content) <= limits.FILE_BYTES else ""
            parsed = self._parsed[path] = self.parse(Chunk(text, path))
        return parsed

    @cached_property
    def parse(self) -> Callable[[Chunk], Parsed]:
        from qlint.read.yaml_documents import parse

        return partial(parse, variables=self.variables, cache=self._cache)
