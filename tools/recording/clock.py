"""Waiting. A verdict such as "blocked" is the absence of a change, so pauses are part of the method."""

import time
from collections.abc import Callable

from msgspec import Struct

from tools.errors import Unsound

PATIENCE = 90.0
"""Seconds to wait for what must happen."""

Test = Callable[[], object]


class Clock(Struct, frozen=True):
    pace: float = 1.0
    """Every pause is multiplied by it."""

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds * self.pace)

    def until(self, test: Test, seconds: float, step: float = 0.05) -> bool:
        deadline = time.monotonic() + seconds * self.pace
        while not test():
            if time.monotonic() > deadline:
                return False
            self.sleep(step)
        return True

    def expect(self, test: Test, seconds: float, step: float = 0.05) -> bool:
        """For what should happen. A quick pace shortens pauses, but never this."""
        return self.until(test, seconds / min(self.pace, 1), step)

    def require(self, test: Test, what: str, step: float = 0.05) -> None:
        if not self.expect(test, PATIENCE, step):
            raise Unsound(f"timed out waiting for {what}")
