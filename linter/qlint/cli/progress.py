"""A progress bar on standard error, for a run that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from qlint.core.progress import Progress, no_progress

_SECONDS_BEFORE_SHOWING = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1
_BAR_WIDTH = 24
_CLEAR_LINE = "\r\x1b[K"


class _Bar:
    def __init__(self) -> None:
        self.shown = False
        self._next_update = time.monotonic() + _SECONDS_BEFORE_SHOWING

    def __call__(self, activity: str, done: int, total: int) -> None:
        if (now := time.monotonic()) < self._next_update:
            return
        self.shown, self._next_update = True, now + _SECONDS_BETWEEN_UPDATES
        filled = "#" * (_BAR_WIDTH * min(done, total) // max(total, 1))
        sys.stderr.write(f"{_CLEAR_LINE}{activity} [{filled:-<{_BAR_WIDTH}}] {done:,}/{total:,}")
        sys.stderr.flush()


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    bar = _Bar()
    try:
        yield bar
    finally:
        if bar.shown:
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()
