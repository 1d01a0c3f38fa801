"""Places within the scheduler's configuration, which is text inside another document."""

from qlint.core.documents import KeyPath, Part, Span
from qlint.core.fields import text_at
from qlint.plugin import Mark
from qlint.volcano.installation import ConfigFile


def config_text(file: ConfigFile) -> str:
    return text_at(file.manifest.data, *file.path)


def config_mark(file: ConfigFile, path: KeyPath, label: str, part: Part = "value") -> Mark:
    """The line itself where the text is a block as written; otherwise the key that holds the text."""
    origin = file.manifest.origin
    key, block = origin.locate(file.path, "key"), origin.locate(file.path)
    is_block = block.end_line - key.line >= config_text(file).rstrip("\n").count("\n") + 1
    if not file.document or not is_block:
        return Mark(file.manifest, file.path, label, "key")
    inner, indent = file.document.origin.locate(path, part), key.column + 1
    down = key.line
    return Mark(
        Span(
            key.file,
            down + inner.line,
            indent + inner.column,
            down + inner.end_line,
            indent + inner.end_column,
        ),
        label=label,
    )
