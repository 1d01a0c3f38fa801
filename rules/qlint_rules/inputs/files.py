from collections.abc import Iterator

from qlint.plugin import Inputs, Mark, Problem, input_rule
from qlint.read.notices import OverLimit, RefusedEncoding, Unreadable
from qlint_rules.inputs._examples import FLAVOR

_ALIAS_BOMB = "".join(f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n" for old, new in zip("abcdef", "bcdefg", strict=True))


@input_rule(
    name="file-unreadable",
    severity="warning",
    summary="A manifest cannot be opened, or is in an encoding that kubectl does not read.",
    why="""
        qlint cannot tell what a file defines if it may not read it, or if it is a pipe or a link that leads
        nowhere. That is a warning for a file found in a folder, and an error for one that was named.

        kubectl reads UTF-8, and UTF-16 with a byte order mark. Any other encoding is an error.
    """,
    failing=FLAVOR.encode("utf-16-le").decode("ascii"),
    passing=FLAVOR,
)
def file_unreadable(inputs: Inputs) -> Iterator[Problem]:
    for notice in inputs.notices:
        file = notice.span.file
        if isinstance(notice, Unreadable):
            problem = notice.problem[:1].lower() + notice.problem[1:]
            severity = "error" if notice.named else None
            yield Problem(f"{file} cannot be read: {problem}", Mark(notice.span), severity=severity)
        elif isinstance(notice, RefusedEncoding):
            message = f"{file} is in {notice.encoding}, which kubectl cannot read; save it as UTF-8"
            yield Problem(message, Mark(notice.span), severity="error")


@input_rule(
    name="limit-exceeded",
    severity="error",
    summary="An input that concerns queues is too large, too deep or too repetitive to be read.",
    why="""
        qlint limits a file's size, its nesting and how far its aliases expand, so that no input can exhaust
        time or memory. The limits are far above what manifests need; `docs/limits.md` lists them. The input
        is left out, and the others are still judged.
    """,
    failing=FLAVOR + "a: &a [x, x]\n" + _ALIAS_BOMB,
    passing=FLAVOR,
)
def limit_exceeded(inputs: Inputs) -> Iterator[Problem]:
    for notice in inputs.notices:
        if isinstance(notice, OverLimit):
            yield Problem(f"{notice.span.file} is not checked: {notice.problem}", Mark(notice.span))
