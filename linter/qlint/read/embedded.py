"""YAML inside a string: an inline patch, an Application's values."""

from msgspec.structs import replace

from qlint.core.documents import KeyPath, Origin
from qlint.read.chunks import Chunk
from qlint.read.origins import PinnedOrigin, written_at
from qlint.read.parsed import Parsed
from qlint.read.shelf import Shelf


def parse_embedded(shelf: Shelf, text: str, origin: Origin, path: KeyPath) -> Parsed:
    """Its values are placed exactly if it is a literal block, and else at the string as a whole."""
    written = written_at(origin, path)
    if written and (block := written[0].embedded(written[1])):
        return shelf.parse(block)
    parsed = shelf.parse(Chunk(text, origin.file))
    pinned = PinnedOrigin(origin.locate(path))
    documents = [replace(document, origin=pinned) for document in parsed.documents]
    return replace(parsed, documents=documents, lists=[(items, pinned) for items, _ in parsed.lists])
