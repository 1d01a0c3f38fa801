"""Whether a change makes anything worse."""

from qlint.core.outcomes import Verdict

_HARM: dict[Verdict | None, int] = {"unknown": 1, "blocked": 2, "not-ready": 2, "rejected": 3}


def is_broken(before: Verdict | None, after: Verdict | None, *, meant: bool = False) -> bool:
    """Only an object that the change is `meant` for may leave its queue, or enter one that is not known."""
    if before in (None, "unmanaged") and after == "unknown":
        return not meant
    if before == "admitted" and after in (None, "unmanaged"):
        return not meant
    return _HARM.get(after, 0) > _HARM.get(before, 0)
