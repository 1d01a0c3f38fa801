"""Files that are not yet what will be applied: a script fills them in, or they are laid over an object."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from qlint.core.fields import text_at
from qlint.core.outcomes import Refusal
from qlint.core.unknown import Unknown
from qlint.store.refusals import InvalidValue, UnknownField

_MARKER = re.compile(
    r"""\b[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)+\b | ^(?:CHANGEME|REPLACEME|NAMESPACE|PLACEHOLDER|TODO|TBD)$
      | <%[^%]{1,80}%> | \#\{[^{}]{1,80}\} | \{[A-Za-z_]\w*\} | %[A-Z]+% | @[A-Z]+@""",
    re.VERBOSE,
)
"""Unlike a placeholder, such a text counts only where the API server would refuse it."""
_PATCH = re.compile(r"(?:^|[-_./])patch(?:es)?[-_./][^/]*$")


def excused(refusals: Sequence[Refusal]) -> tuple[tuple[Refusal, ...], Unknown | None]:
    """The refusals, with a doubt on those that the finished object may not earn, and the first such doubt."""
    excuses = [_excuse(refusal) for refusal in refusals]
    weighed = tuple(
        _doubted(refusal, excuse) if excuse else refusal
        for refusal, excuse in zip(refusals, excuses, strict=True)
    )
    return weighed, next((Unknown(excuse) for excuse in excuses if excuse), None)


def _doubted(refusal: Refusal, excuse: str) -> Refusal:
    # To respell a marker would hide it from its script.
    plain = replace(refusal, meant=None) if isinstance(refusal, InvalidValue) else refusal
    return replace(plain, doubt=excuse)


def _excuse(refusal: Refusal) -> str | None:
    if isinstance(refusal, UnknownField):
        return None
    if isinstance(refusal, InvalidValue):
        if refusal.unlisted:
            return None
        if refusal.detail.endswith("is required") and _PATCH.search(file := refusal.subject.origin.file):
            return f"{file} looks like a patch, and no kustomization uses it"
    marker = _MARKER.search(text_at(refusal.subject.data, *refusal.path))
    return f"{marker[0]} looks like a marker that a script fills in" if marker else None
