"""How a long step tells the command line that it is still moving."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes what is being done, how many are done, and how many there are."""


def no_progress(activity: str, done: int, total: int) -> None:
    """For callers that show none."""
