"""Pods on Nodes: the largest first, each on the first Node that holds it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from qlint.core import kinds
from qlint.core.unknown import Unknown
from qlint.kube.nodes import Node, pods_that_fit
from qlint.kube.quantities import ONE
from qlint.volcano.allocation import least_pods
from qlint.volcano.amounts import Amounts, counted, total_of, unknown_among
from qlint.volcano.gang import Gang, Members
from qlint.volcano.model import Model

_OVERCOMMIT = 1.2


class Lot(NamedTuple):
    """Pods of one template on one Node."""

    members: int
    """An index into the gang's members."""
    node: Node | None
    """`None` where the inputs have no Nodes."""
    pods: int


Usage = dict[Node, dict[str, int]]


class Nodes:
    def __init__(self, model: Model) -> None:
        self.all = model.nodes
        self._model = model
        self._config = model.installation.config
        self._filters = self._config.uses("predicates", "enablePredicate")
        self._sizes = {
            node: {name: amount for name, amount in node.allocatable.items() if isinstance(amount, int)}
            for node in self.all
        }

    @cached_property
    def total(self) -> Amounts:
        return total_of((counted(size), 1) for size in self._sizes.values())

    @cached_property
    def doubt(self) -> str | None:
        """Why a gang that these Nodes cannot hold may run all the same."""
        store = self._model.store
        for node in self.all:
            for unknown in unknown_among(node.allocatable).values():
                return unknown.reason
        if store.settings.scope != "complete":
            return "the cluster may have other Nodes, or add some"
        return store.doubt_all(kinds.NODE)

    @cached_property
    def overcommitted(self) -> Amounts | None:
        """The most that the `overcommit` plugin lets into the queues. What it leaves out is 0."""
        plugin = self._config.plugin("overcommit")
        if not self.all or plugin is None or not plugin.takes_part("enableJobEnqueued"):
            return None
        factor = plugin.arguments.get("overcommit-factor")
        percent = round(
            100 * (factor if isinstance(factor, int | float) and 1 <= factor < 1e9 else _OVERCOMMIT)
        )
        return {resource: amount * percent // 100 for resource, amount in self.total.items()}

    def open_to(self, members: Members) -> Iterator[Node]:
        """Those that do not rule the Pods out by labels or taints."""
        for node in self.all:
            if not self._filters or (not node.cordoned and node.accepts(members.template) is not False):
                yield node

    def unsure_of(self, gang: Gang, lots: Sequence[Lot]) -> Iterator[Unknown]:
        for index, node, _ in lots:
            if node and isinstance(answer := node.accepts(gang.members[index].template), Unknown):
                yield answer

    def room_for(self, members: Members, node: Node, used: Amounts) -> int | None:
        """How many more such Pods the Node holds. `None` is any number."""
        free = {name: amount - used.get(name, 0) for name, amount in self._sizes[node].items()}
        fitting = pods_that_fit(free, members.requests)
        assert not isinstance(fitting, Unknown)
        return fitting

    def place(self, gang: Gang, counts: Sequence[int], usage: Usage) -> list[Lot]:
        """As many of these Pods as fit beside `usage`, those that the gang needs before its spare ones."""
        if not self.all:
            return [Lot(index, None, count) for index, count in enumerate(counts) if count]
        needed = least_pods(gang, counts)
        spare = [count - least for count, least in zip(counts, needed, strict=True)]
        largest_first = sorted(
            range(len(counts)), key=lambda index: -self.share(gang.members[index].requests)
        )
        trial: Usage = {}
        return [
            lot
            for wanted in (needed, spare)
            for index in largest_first
            for lot in self._spread(gang.members[index], index, wanted[index], usage, trial)
        ]

    def share(self, amounts: Amounts) -> float:
        """The largest part of the cluster that `amounts` take of any resource."""
        total = self.total
        return max(
            (min(amount, total[name]) / total[name] for name, amount in amounts.items() if name in total),
            default=0.0,
        )

    def _spread(self, members: Members, index: int, count: int, usage: Usage, trial: Usage) -> Iterator[Lot]:
        for node in self.open_to(members) if count else ():
            used = trial.get(node) or usage.get(node, {})
            room = self.room_for(members, node, used)
            if pods := count if room is None else min(count, room):
                trial[node] = total_of([(used, 1), (footprint(members), pods)])
                yield Lot(index, node, pods)
                if not (count := count - pods):
                    return


def footprint(members: Members) -> Amounts:
    """What one Pod takes of a Node."""
    return {**members.requests, "pods": ONE}


def counts_of(gang: Gang, lots: Sequence[Lot]) -> list[int]:
    counts = [0] * len(gang.members)
    for lot in lots:
        counts[lot.members] += lot.pods
    return counts
