"""A short cut for the usual manifest: block maps and lists, with each value on its own line.

Most lines recur from one manifest to the next, so each distinct line is taken apart once, and only the
indentation is followed here. That is three times as fast as making the parser's events. At anything else,
errors included, it gives up, and the parser has the whole document.
"""

import re
import sys
from functools import lru_cache
from typing import Any

from msgspec import msgpack

from qlint.core import limits
from qlint.core.documents import Data
from qlint.read.yaml_data import build_data, measure
from qlint.read.yaml_events import YamlError, consume
from qlint.read.yaml_scalars import ScalarError, resolve_plain

_COMMENT = r"\#[ -~\xa0-\u2027]*+"
_LINE = re.compile(
    rf"""(?P<indent>\ *+) (?P<dash>-\ ++)?
    (?: (?P<key>[A-Za-z][\w./-]{{0,200}}+) : (?:\ ++|\Z) )?
    (?: (?P<plain>(?:[\w./$]|-[\w-]) (?:[!-9;-~]|:[!-9;-~]|\ ++(?=[!"$-~]))*+)
      | "(?P<quoted>[ !\#-\[\]-~]*+)"
      | (?P<other>[\[{{"'][ -~]*+) )?
    \ *+ (?:(?<![^ ]){_COMMENT})?""",
    re.VERBOSE | re.ASCII,
)
_QUOTED_WORDS = re.compile(r'\[ *+"[^"\\]*+"(?:, *+"[^"\\]*+")*+ *+\] *+')
"""As `args` and `command` are written. They seldom recur, and with no escape they need no parser."""
_DEEPEST = limits.NESTING_DEPTH // 2 - 1
_BLANK, _OPENS = object(), object()

_Line = tuple[int, int, str | None, Any]
"""Its column, the column after its dash (or 0), its key, and its value. A list or map is packed."""


class _Unusual(Exception):
    pass


def read_lines(text: str) -> tuple[int, Data] | None:
    """The offset at which the document starts and its data, or `None` if it is not that simple."""
    lines = text.split("\n")
    try:
        data = _follow_indentation(lines)
    except (_Unusual, IndexError, ScalarError, YamlError):
        return None
    if not data:
        return None
    start = 0
    for line in lines:
        if _take_apart(line)[3] is not _BLANK:
            break
        start += len(line) + 1
    return start, data


def _follow_indentation(lines: list[str]) -> Data:
    # One function, because it runs for every line of every file.
    root: Data = {}
    container: Any = root
    indent, open_key = 0, None
    stack: list[tuple[Any, int]] = []
    for column, after_dash, key, value in map(_take_apart, lines):
        if value is _BLANK:
            continue
        if open_key is not None:
            if column < indent or (column == indent and not after_dash) or len(stack) > _DEEPEST:
                raise _Unusual
            stack.append((container, indent))
            container[open_key] = container = [] if after_dash else {}
            indent, open_key = column, None
        elif column != indent or (type(container) is list) != (after_dash > 0):
            while column < indent or (not after_dash and type(container) is list):
                container, indent = stack.pop()
            if column != indent or (after_dash and type(container) is not list):
                raise _Unusual
        if type(value) is bytes:
            value = msgpack.decode(value)
        if after_dash:
            if key is None:
                container.append(value)
                continue
            stack.append((container, indent))
            container.append(container := {})
            indent = after_dash
        elif key in container:
            raise _Unusual
        if value is _OPENS:
            open_key = key
        else:
            container[key] = value
    if open_key is not None:
        raise _Unusual
    return root


@lru_cache(maxsize=2**15)
def _take_apart(line: str) -> _Line:
    parts = _LINE.fullmatch(line)
    if parts is None:
        raise _Unusual
    indent, dash, key, plain, quoted, other = parts.groups()
    value: Any = _OPENS if quoted is None else quoted
    if plain or other:
        value = resolve_plain(plain) if plain else _parsed_value(other)
    if not (dash or key) and value is _OPENS:
        return 0, 0, None, _BLANK
    is_entry = key is not None and type(resolve_plain(key)) is str
    is_item = key is None and dash is not None and value is not _OPENS
    if value is None or not (is_entry or is_item):
        raise _Unusual
    return len(indent), len(indent) + len(dash) if dash else 0, key and sys.intern(key), value


@lru_cache(maxsize=2**12)
def _parsed_value(text: str) -> bytes:
    if _QUOTED_WORDS.fullmatch(text):
        return msgpack.encode(text.split('"')[1::2])
    built = consume(f"value: {text}", build_data)
    is_plain = not (built.repeats_keys or built.drops_nulls or built.aliased_values or built.ignored_from)
    if not is_plain or measure(built.data)[1] > _DEEPEST:
        raise _Unusual
    return msgpack.encode(built.data["value"])
