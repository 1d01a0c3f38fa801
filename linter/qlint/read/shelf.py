"""The files of one run, each read, judged and parsed at most once."""

from collections.abc import Mapping

from qlint import relevance
from qlint.core import limits
from qlint.read.chunks import Chunk
from qlint.read.decoding import as_utf8, decode
from qlint.read.files import FileSource
from qlint.read.parsed import Parsed

_LARGEST_KEPT = 2**18
_DEFINITIONS = "\nkind: CustomResourceDefinition\n"


class Shelf:
    def __init__(self, source: FileSource, variables: Mapping[str, str]) -> None:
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
        if path not in self._parsed:
            content = self.content(path)
            self._parsed[path] = self.parse(
                Chunk(decode(content) if len(content) <= limits.FILE_BYTES else "", path)
            )
        return self._parsed[path]

    def parse(self, whole: Chunk) -> Parsed:
        from qlint.read.yaml_documents import parse

        return parse(whole, self.variables, _is_no_definition if _DEFINITIONS in whole.text else None)


def _is_no_definition(text: str) -> bool:
    """CRDs are most of a vendored release by weight, and say nothing about the cluster's queues."""
    return _DEFINITIONS not in text
