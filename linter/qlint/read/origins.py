"""The origin of a document that was read straight from a file."""

from functools import partial

from qlint.core.documents import KeyPath, Part, Span
from qlint.read.chunks import Chunk
from qlint.read.nodes import Node, Step, descend, headline
from qlint.read.placeholders import Substitution


class Written:
    """One document's text, and its nodes once somebody asks for them."""

    __slots__ = ("_root", "_substitution", "chunk")

    def __init__(self, chunk: Chunk, substitution: Substitution | None = None) -> None:
        self.chunk = chunk
        self._substitution = substitution
        self._root: Node | None = None

    @property
    def root(self) -> Node:
        if self._root is None:
            self._root = self._parse()
        return self._root

    def _parse(self) -> Node:
        from qlint.read.yaml_events import YamlError, consume
        from qlint.read.yaml_nodes import build_nodes

        text, rewrite = self._substitution or (self.chunk.text, None)
        try:
            return consume(text, partial(build_nodes, chunk=self.chunk), rewrite)
        except YamlError:
            # A little valid JSON is not YAML.
            return Node("scalar", self.chunk.word_at(0))


class FileOrigin:
    """A whole document, or the part of one at `prefix`, such as a List's item."""

    __slots__ = ("_line", "prefix", "written")

    def __init__(self, written: Written, prefix: KeyPath = (), line: int | None = None) -> None:
        self.written = written
        self.prefix = prefix
        self._line = line

    @property
    def file(self) -> str:
        return self.written.chunk.file

    @property
    def line(self) -> int:
        return self._line or self.steps(())[-1].node.span.line

    def within(self, path: KeyPath) -> "FileOrigin":
        return FileOrigin(self.written, self.prefix + path)

    def steps(self, path: KeyPath) -> list[Step]:
        """The object's node, then one step for each part of `path` that is written out."""
        steps = descend(self.written.root, self.prefix + path)
        return steps[len(self.prefix) :] or steps[-1:]

    def locate(self, path: KeyPath, part: Part = "value") -> Span:
        steps = self.steps(path)
        last = steps[-1]
        if last.key and (part == "key" or len(steps) <= len(path)):
            return last.key.span
        return headline(last)
