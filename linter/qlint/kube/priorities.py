"""PriorityClasses, with the two that every cluster has."""

from collections.abc import Iterable

from msgspec import Struct

from qlint.core.fields import count_or, text_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count

PREEMPT_LOWER = "PreemptLowerPriority"
HIGHEST_USER_PRIORITY = 1_000_000_000


class Priority(Struct, frozen=True):
    name: str
    value: Count
    preemption_policy: str = PREEMPT_LOWER


NO_PRIORITY = Priority("", 0)
_SYSTEM = (
    Priority("system-cluster-critical", 2_000_000_000),
    Priority("system-node-critical", 2_000_001_000),
)
SYSTEM_CLASSES = frozenset(priority.name for priority in _SYSTEM)


class PriorityClasses:
    def __init__(self, manifests: Iterable[Manifest]) -> None:
        self.by_name = {priority.name: priority for priority in _SYSTEM}
        self.default = NO_PRIORITY
        for manifest in manifests:
            priority = Priority(
                manifest.ref.name,
                count_or(0, manifest.data, "value"),
                text_at(manifest.data, "preemptionPolicy", default=PREEMPT_LOWER),
            )
            self.by_name[priority.name] = priority
            if manifest.data.get("globalDefault") is True and self.default is NO_PRIORITY:
                self.default = priority

    def resolve(self, name: str) -> Priority | None:
        """The class of that name, or the global default for no name. `None` if it is not stored."""
        return self.by_name.get(name) if name else self.default
