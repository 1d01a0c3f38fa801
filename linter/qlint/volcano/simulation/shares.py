"""What each queue deserves, which is what `reclaim` goes by."""

from collections.abc import Mapping

from qlint.core.manifests import Ref
from qlint.volcano.amounts import Amounts, counted, total_of
from qlint.volcano.simulation.ledger import Ledger
from qlint.volcano.state import ClusterState


def deserved_by_weight(state: ClusterState, ledger: Ledger) -> dict[Ref, Amounts]:
    """The `proportion` plugin's: the Nodes, shared among the queues that have work, up to what each asks."""
    wanted: dict[Ref, Amounts] = {}
    weights: dict[Ref, int] = {}
    for ref, holdings in ledger.by_queue.items():
        queue = state.tree.queues[ref]
        most = state.rooms.of(queue).most
        asked = total_of((each.requests, each.count) for holding in holdings for each in holding.gang.members)
        wanted[ref] = {
            name: min(amount, most[name].amount) if name in most else amount for name, amount in asked.items()
        }
        weights[ref] = queue.weight if isinstance(queue.weight, int) else 1
    deserved = {ref: counted(state.tree.queues[ref].guarantee) for ref in wanted}
    for resource, total in state.nodes.total.items():
        asking = {ref: amounts[resource] for ref, amounts in wanted.items() if resource in amounts}
        for ref, share in _divide(total, asking, weights).items():
            deserved[ref][resource] = max(share, deserved[ref].get(resource, 0))
    return dict(deserved)


def _divide(total: int, wanted: Mapping[Ref, int], weights: Mapping[Ref, int]) -> dict[Ref, int]:
    """The most modest go first, and leave what they do not want to the others."""
    shares, weight_left = {}, sum(weights[ref] for ref in wanted)
    for ref in sorted(wanted, key=lambda each: wanted[each] // weights[each]):
        shares[ref] = min(wanted[ref], total * weights[ref] // weight_left)
        total -= shares[ref]
        weight_left -= weights[ref]
    return shares
