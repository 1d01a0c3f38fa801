"""Parser events for one document: from the C parser where it can, else from the pure one.

Events, because ruamel's composers recurse, and the C one crashes on deep nesting.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import ScalarEvent

from qlint.core import limits
from qlint.read.masks import mask, unmask

try:
    from _ruamel_yaml import CParser
except ImportError:
    CParser = None

NextEvent = Callable[[], Any]
Rewrite = Callable[[str], str]
_Built = TypeVar("_Built")

_TABS_AFTER_TEXT = re.compile(r"(?<=\S) *+\t[ \t]*+")
_FOREIGN_SPACE = re.compile(r"(?:^ *+-?|:)\xa0", re.MULTILINE)
_LINES_OF_TABS = re.compile(r"^ *+\t[ \t]*+(?=#|$)", re.MULTILINE)


class YamlError(Exception):
    """Offsets count code points from the start of the parsed text."""

    def __init__(self, problem: str, offset: int, opened_at: int | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset
        self.opened_at = opened_at


class LimitError(YamlError):
    pass


def consume(text: str, build: Callable[[NextEvent], _Built], rewrite: Rewrite | None = None) -> _Built:
    """Run `build` over the events of `text`, with `rewrite` applied to each scalar.

    Neither parser accepts all that kubectl does. The pure one has the last word, so that an error reads
    the same with and without the C one.
    """
    if CParser is not None:
        try:
            return build(_rewriting(CParser(text).get_event, rewrite))
        except LimitError:
            raise
        except (YAMLError, YamlError, UnicodeError) as error:
            if len(text) > limits.REPARSED_CHARACTERS:
                raise _too_long_to_retry(error) from None
    try:
        return _consume_purely(text, build, rewrite)
    except YamlError as error:
        if text[error.offset : error.offset + 1] != "\t":
            raise
    untabbed = _TABS_AFTER_TEXT.sub(_without_tabs, _LINES_OF_TABS.sub(lambda run: " " * len(run[0]), text))
    return _consume_purely(untabbed, build, lambda value: (rewrite or str)(unmask(value)))


def _too_long_to_retry(error: Exception) -> YamlError:
    if isinstance(error, YamlError):
        return error
    mark = getattr(error, "problem_mark", None)
    limit = f"the limit of {limits.REPARSED_CHARACTERS:,} characters for a closer look"
    return LimitError(f"it has a likely syntax error, and is over {limit}", mark.index if mark else 0)


def _without_tabs(run: re.Match[str]) -> str:
    """The pure parser refuses tabs between tokens and inside plain scalars. The length stays."""
    before, after = run.string[run.start() - 1], run.string[run.end() : run.end() + 1]
    between_tokens = before in ":,[]{}\"'" or after in "\n#:,]}"
    return " " * len(run[0]) if between_tokens else mask(run[0])


def _consume_purely(text: str, build: Callable[[NextEvent], _Built], rewrite: Rewrite | None) -> _Built:
    try:
        return build(_rewriting(partial(next, _pure_events(text)), rewrite))
    except YAMLError as error:
        raise _explained(error, text) from None


def _pure_events(text: str) -> Iterator[Any]:
    # To kubectl and the C parser, U+0085 ends a line, a byte order mark that starts one is a blank,
    # and a lone `!` is an empty string.
    text = text.replace("\x85", "\n").replace("\n\ufeff", "\n ")
    try:
        for event in YAML(typ="safe", pure=True).parse(text):
            if type(event) is ScalarEvent and not event.value and event.tag == "!":
                event.implicit = (False, True)
            yield event
    except (ValueError, OverflowError, AssertionError) as error:
        # The scanner lets these out, for an escape beyond Unicode or an unknown %YAML version.
        raise YamlError(f"cannot be parsed ({error})", 0) from None


def _rewriting(next_event: NextEvent, rewrite: Rewrite | None) -> NextEvent:
    if rewrite is None:
        return next_event

    def next_rewritten() -> Any:
        event = next_event()
        if type(event) is ScalarEvent:
            event.value = rewrite(event.value)
        return event

    return next_rewritten


def _explained(error: Any, text: str) -> YamlError:
    if hasattr(error, "character"):
        return YamlError(f"the character U+{ord(text[error.position]):04X} is not allowed", error.position)
    offset = error.problem_mark.index if error.problem_mark else 0
    opened_at = error.context_mark.index if error.context_mark else None
    problem = str(error.problem or error.context)
    if (space := _foreign_space_near(text, offset)) is not None:
        return YamlError("this is a no-break space; use a plain one", space)
    if text.startswith("```", offset):
        problem = "this is a Markdown fence; remove it"
    elif text.lstrip().startswith("//"):
        return YamlError("`//` starts no comment in JSON or YAML", text.index("//"))
    elif text[offset : offset + 1] == "\t":
        problem = "a tab cannot indent a line; use spaces"
    elif "block end" in problem:
        problem = "this does not line up with the entries above it"
    elif "mapping values are not allowed" in problem:
        problem = "a key cannot start here; check the indentation, or quote a value that contains ': '"
    elif "quoted scalar" in str(error.context) and "end of stream" in problem:
        return YamlError("this quote is never closed", opened_at or 0)
    elif "could not find expected ':'" in problem:
        return YamlError("this line has no ':' after its key", opened_at or 0)
    return YamlError(problem.replace("'<stream end>'", "the end of the document"), offset, opened_at)


def _foreign_space_near(text: str, offset: int) -> int | None:
    """Text copied from a web page has them, and the parser stumbles on that line or the next."""
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    found = _FOREIGN_SPACE.search(text, start, (text + "\n").find("\n", offset))
    return found.end() - 1 if found else None
