"""The scheduler's configuration file: its actions, and its tiers of plugins."""

from typing import Literal

from msgspec import Struct

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, maps_at, text_at
from qlint.core.unknown import has_placeholder

ACTIONS = ("enqueue", "allocate", "backfill", "preempt", "reclaim", "gangpreempt", "gangreclaim", "shuffle")
QueuePlugin = Literal["hierarchical-capacity", "capacity", "proportion", "none"]


class Plugin(Struct, frozen=True):
    name: str
    options: Data = {}
    path: KeyPath = ()
    """Within the configuration file."""

    def takes_part(self, switch: str) -> bool:
        """Every switch but `enableHierarchy` is on unless it is set to false."""
        return self.options.get(switch) is not False

    @property
    def hierarchical(self) -> bool:
        return self.options.get("enableHierarchy") is True

    @property
    def arguments(self) -> Data:
        return map_at(self.options, "arguments")


class SchedulerConfig(Struct, frozen=True):
    actions: tuple[str, ...]
    tiers: tuple[tuple[Plugin, ...], ...]

    def plugin(self, name: str) -> Plugin | None:
        return next((plugin for tier in self.tiers for plugin in tier if plugin.name == name), None)

    def uses(self, name: str, switch: str) -> bool:
        plugin = self.plugin(name)
        return plugin is not None and plugin.takes_part(switch)

    @property
    def queue_plugin(self) -> QueuePlugin:
        """The strictest of the plugins that hold queues to their limits."""
        if capacity := self.plugin("capacity"):
            return "hierarchical-capacity" if capacity.hierarchical else "capacity"
        return "proportion" if self.plugin("proportion") else "none"

    @property
    def unknown_actions(self) -> list[str]:
        return [action for action in self.actions if action not in ACTIONS and not has_placeholder(action)]

    @property
    def conflicting_drf(self) -> Plugin | None:
        """A hierarchical `drf` in one tier with `proportion`."""
        for tier in self.tiers:
            if any(plugin.name == "proportion" for plugin in tier):
                for plugin in tier:
                    if plugin.name == "drf" and plugin.hierarchical:
                        return plugin
        return None

    def with_queue_plugin(self, choice: QueuePlugin) -> "SchedulerConfig":
        others = tuple(
            tuple(plugin for plugin in tier if plugin.name not in ("capacity", "proportion"))
            for tier in self.tiers
        )
        last = others[-1] if others else ()
        return SchedulerConfig(self.actions, (*others[:-1], (*last, *_QUEUE_PLUGINS[choice])))


_QUEUE_PLUGINS: dict[QueuePlugin, tuple[Plugin, ...]] = {
    "hierarchical-capacity": (Plugin("capacity", {"enableHierarchy": True}),),
    "capacity": (Plugin("capacity"),),
    "proportion": (Plugin("proportion"),),
    "none": (),
}


def parse_config(data: Data) -> SchedulerConfig:
    actions = tuple(action.strip() for action in text_at(data, "actions").split(","))
    tiers = tuple(
        tuple(
            Plugin(text_at(options, "name"), options, ("tiers", level, "plugins", index))
            for index, options in enumerate(maps_at(tier, "plugins"))
        )
        for level, tier in enumerate(maps_at(data, "tiers"))
    )
    return SchedulerConfig(actions, tiers)


def _stock(sparing: Data) -> SchedulerConfig:
    first = (Plugin("priority"), Plugin("gang", sparing), Plugin("conformance"))
    second = (Plugin("overcommit"), Plugin("drf", sparing), Plugin("predicates"), Plugin("proportion"))
    return SchedulerConfig(("enqueue", "allocate", "backfill"), (first, second))


BUILT_IN = _stock({})
"""What the scheduler falls back to when it cannot load its file."""
CHART = _stock({"enablePreemptable": False})
CHART_FOR_NAMESPACE_QUEUES = CHART.with_queue_plugin("hierarchical-capacity")
