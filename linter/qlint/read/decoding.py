"""From a file's bytes to its text, as kubectl decodes it."""

import codecs

_MARKS = (
    # UTF-32's little-endian mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def detect_encoding(content: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the codec for what follows it."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return mark, encoding
    head = content[:8]
    if len(head) == 8 and head.count(0) == 4:
        if not any(head[1::2]):
            return b"", "utf-16-le"
        if not any(head[::2]):
            return b"", "utf-16-be"
    return b"", "utf-8"


def as_utf8(content: bytes) -> bytes:
    """For looking at bytes before parsing. Nearly every file is returned as it is."""
    if content[:2].isascii() and 0 not in content[:2]:
        return content
    mark, encoding = detect_encoding(content)
    body = content[len(mark) :]
    return body if encoding == "utf-8" else body.decode(encoding, "replace").encode()


def decode(content: bytes) -> str:
    """The text that positions refer to: no byte order mark, and LF for CRLF."""
    return as_utf8(content).decode("utf-8", "replace").replace("\r\n", "\n")


def refused_encoding(content: bytes) -> str | None:
    """The file's encoding, if kubectl cannot read it."""
    if 0 not in content[:4]:
        return None
    mark, encoding = detect_encoding(content)
    if encoding.startswith("utf-32"):
        return "UTF-32"
    return "UTF-16 without a byte order mark" if encoding != "utf-8" and not mark else None
