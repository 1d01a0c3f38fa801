"""Which Pods the plugins let another gang evict."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from qlint.core.manifests import Ref
from qlint.kube.priorities import SYSTEM_CLASSES
from qlint.volcano.amounts import Amounts, counted, total_of
from qlint.volcano.gang import Members, rank_of
from qlint.volcano.simulation.ledger import Holding, Ledger
from qlint.volcano.simulation.shares import deserved_by_weight
from qlint.volcano.state import ClusterState

Action = Literal["preempt", "reclaim"]

_SWITCHES: dict[Action, str] = {"preempt": "enablePreemptable", "reclaim": "enableReclaimable"}


class Pod(NamedTuple):
    holding: Holding
    members: int
    serial: int = 0
    """Keeps equal Pods apart."""

    @property
    def like(self) -> Members:
        return self.holding.gang.members[self.members]

    @property
    def queue(self) -> Ref:
        return self.holding.gang.queue.ref

    @property
    def rank(self) -> int:
        """Of its gang."""
        return rank_of(self.holding.gang.priority)


Vote = Callable[[Pod, Sequence[Pod]], Iterator[Pod]]


class Jury:
    """The plugins, as one action asks them on behalf of one gang."""

    def __init__(self, action: Action, state: ClusterState, ledger: Ledger) -> None:
        self._state = state
        self._ledger = ledger
        self._config = state.model.installation.config
        votes: dict[str, Vote] = {"gang": _spare, "conformance": _not_critical}
        if action == "preempt":
            votes |= {"priority": _lower_priority, "drf": self._larger_share}
        else:
            votes |= {"capacity": self._above_deserved, "proportion": self._above_weight}
        self._tiers = [
            {
                plugin.name: votes[plugin.name]
                for plugin in tier
                if plugin.name in votes and plugin.takes_part(_SWITCHES[action])
            }
            for tier in self._config.tiers
        ]

    def victims(self, evictor: Pod, candidates: Sequence[Pod]) -> tuple[list[Pod], list[str]]:
        """Those that all plugins of a tier give up, and the plugins. The first tier with any decides."""
        for tier in self._tiers:
            agreed = set(candidates) if tier else set()
            for vote in tier.values():
                agreed.intersection_update(vote(evictor, candidates))
            if agreed:
                return [pod for pod in candidates if pod in agreed], list(tier)
        return [], []

    def may_reclaim(self, evictor: Pod) -> bool:
        """Whether its queue stays within what it deserves."""
        queue, requests = self._ledger.queue_of(evictor.holding), evictor.like.requests
        future = total_of([(self._ledger.used[queue.ref], 1), (requests, 1)])
        if self._config.plugin("capacity"):
            own, deserved = self._state.rooms.of(queue).own, counted(queue.deserved)
            if any(name in own and future[name] > own[name].amount for name in requests):
                return False
            if not any(future[name] <= deserved.get(name, 0) for name in requests):
                return False
        return not self._config.plugin("proportion") or all(
            future[name] <= self._by_weight[queue.ref].get(name, 0) for name in requests
        )

    @cached_property
    def _by_weight(self) -> dict[Ref, Amounts]:
        return deserved_by_weight(self._state, self._ledger)

    def _larger_share(self, evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
        own = self._share(total_of([(evictor.holding.held, 1), (evictor.like.requests, 1)]), evictor)
        left: dict[Holding, Amounts] = {}
        for pod in candidates:
            left[pod.holding] = _without(left.get(pod.holding, pod.holding.held), pod)
            if own <= self._share(left[pod.holding], evictor):
                yield pod

    def _share(self, amounts: Amounts, evictor: Pod) -> float:
        """With no Nodes to measure by, the queue's use stands in for the cluster."""
        if self._state.nodes.all:
            return self._state.nodes.share(amounts)
        whole = total_of([(self._ledger.used[evictor.queue], 1), (evictor.like.requests, 1)])
        return max((amount / whole[name] for name, amount in amounts.items() if whole.get(name)), default=0.0)

    def _above_deserved(self, evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
        left: dict[Ref, Amounts] = {}
        for pod in candidates:
            queue, requests = self._ledger.queue_of(pod.holding), pod.like.requests
            held = left.get(queue.ref, self._ledger.used[queue.ref])
            after, deserved = _without(held, pod), counted(queue.deserved)
            guaranteed = all(after.get(name, 0) >= least for name, least in counted(queue.guarantee).items())
            above = [held[name] > deserved[name] for name in requests if name in deserved]
            if guaranteed and requests.keys() & evictor.like.requests.keys() and (not above or any(above)):
                left[queue.ref] = after
                yield pod

    def _above_weight(self, evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
        left: dict[Ref, Amounts] = {}
        for pod in candidates:
            held = left.get(pod.queue, self._ledger.used[pod.queue])
            if any(amount > self._by_weight[pod.queue].get(name, 0) for name, amount in held.items()):
                left[pod.queue] = _without(held, pod)
                yield pod


def _spare(evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
    left: dict[Holding, int] = {}
    for pod in candidates:
        left[pod.holding] = left.get(pod.holding, sum(pod.holding.counts)) - 1
        if left[pod.holding] >= pod.holding.gang.minimum:
            yield pod


def _not_critical(evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
    for pod in candidates:
        if (
            pod.like.priority.name not in SYSTEM_CLASSES
            and pod.holding.gang.manifest.ref.namespace != "kube-system"
        ):
            yield pod


def _lower_priority(evictor: Pod, candidates: Sequence[Pod]) -> Iterator[Pod]:
    return (pod for pod in candidates if pod.rank < evictor.rank)


def _without(amounts: Amounts, pod: Pod) -> Amounts:
    return total_of([(amounts, 1), (pod.like.requests, -1)])
