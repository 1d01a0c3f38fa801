"""How much checking one run may do. It counts work and not time, so the same inputs get the same fixes."""

from qlint.core import limits


class Budget:
    def __init__(self, scale: int = 1) -> None:
        self.ran_short = False
        """Some proposal went unchecked."""
        self._checks = limits.FIX_CHECKS * scale
        self._objects = limits.FIX_OBJECTS * scale
        self._renders = limits.FIX_RENDERS * scale
        self.objects_at_once = limits.FIX_OBJECTS_AT_ONCE * scale

    def allows_a_check(self) -> bool:
        allowed = self._checks > 0 and self._objects > 0
        self.ran_short |= not allowed
        return allowed

    def pay_for_check(self) -> bool:
        allowed = self.allows_a_check()
        self._checks -= 1
        return allowed

    def pay_for_renders(self, roots: int) -> bool:
        if roots > self._renders:
            self.ran_short = True
            return False
        self._renders -= roots
        return True

    def pay_for_solving(self, objects: int) -> bool:
        """A check that is too large is passed over, and leaves the budget to the others."""
        if objects > self.objects_at_once:
            self.ran_short = True
            return False
        self._objects -= objects
        return True
