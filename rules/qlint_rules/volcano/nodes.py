"""Gangs and guarantees against the Nodes, where the inputs have them."""

from collections.abc import Iterator
from functools import partial

from qlint.core.wording import counted
from qlint.kube.nodes import Node
from qlint.kube.quantities import amount_of, format_quantity
from qlint.kube.requests import request_path
from qlint.plugin import Analysis, Mark, Problem, Proposal, rule
from qlint.volcano import amounts
from qlint.volcano.causes import NodesTooSmall
from qlint.volcano.gang import Members
from qlint.volcano.names import ROOT
from qlint.volcano.queues import bound_path
from qlint_rules.volcano._examples import guaranteed, job, node, queue
from qlint_rules.volcano._room_fixes import fewer_pods, smaller_pods

_TWO_NODES = node(8) + node(8, "node-2")


@rule(
    name="volcano-exceeds-nodes",
    severity="error",
    summary="The Nodes in the inputs cannot hold a gang's minimum.",
    why="""\
A Pod fits on no Node, by its size, its selectors or their taints, or the Nodes hold too few such Pods. The
gang stays pending, and once it is enqueued it keeps its `minResources` reserved, which can starve the rest of
its queue.

Outside `--scope complete` this is a warning, since the cluster may have other Nodes or an autoscaler.""",
    failing=_TWO_NODES + job(cpu=12),
    passing=_TWO_NODES + job(replicas=2, cpu=6),
)
def exceeds_nodes(analysis: Analysis) -> Iterator[Problem]:
    for cause, _ in analysis.causes(NodesTooSmall):
        fault, at, proposals = _shortfall(analysis, cause)
        verb = "may never start" if cause.doubt else "never starts"
        message = f"{cause.subject.ref.title} {verb}: {fault}"
        yield Problem(message, at, doubt=cause.doubt, proposals=partial(iter, proposals))


def _shortfall(analysis: Analysis, cause: NodesTooSmall) -> tuple[str, Mark, list[Proposal]]:
    members, nodes = cause.members, analysis.volcano.state.nodes
    if members is None:
        fault = "its minResources are more than the Nodes have"
        return fault, Mark(cause.subject, cause.path, "more than the Nodes have"), []
    pods = f"its {members.role} Pods" if members.role else "its Pods"
    candidates = list(nodes.open_to(members))
    if not candidates:
        at = Mark(members.source, (*members.template.path, "spec"), "no Node takes these Pods", "key")
        return f"labels, taints or cordons keep {pods} off every Node", at, []
    for resource, asked in members.requests.items():
        if asked > (most := max(_size(each, resource) for each in candidates)):
            has = (
                f"the largest Node open to them has {format_quantity(most, resource)}"
                if most
                else "no Node has any"
            )
            at = Mark(members.source, request_path(members.template, resource), "fits on no Node")
            return (
                f"{pods} ask for {amount_of(asked, resource)} each, and {has}",
                at,
                list(smaller_pods(members, resource, most)),
            )
    at = Mark(members.source, members.count_path, f"the Nodes hold {cause.placed}")
    return (
        f"it needs {cause.needed} of {pods}, and the Nodes hold {cause.placed}",
        at,
        _shrink(cause, members),
    )


def _size(candidate: Node, resource: str) -> int:
    return amounts.counted(candidate.allocatable).get(resource, 0)


def _shrink(cause: NodesTooSmall, members: Members) -> list[Proposal]:
    return (
        list(fewer_pods(cause.gang, members, cause.placed, cause.needed - cause.placed))
        if cause.placed
        else []
    )


@rule(
    name="volcano-guarantees-exceed-nodes",
    severity="warning",
    summary="The top-level Queues are guaranteed more than the Nodes have.",
    why="""\
Nothing checks top-level guarantees against the cluster, so they are stored and cannot all be kept. Under
`proportion` or flat `capacity` they also leave nothing for the queues without one.""",
    failing=_TWO_NODES + queue("research", guaranteed(12)) + queue("serving", guaranteed(8)),
    passing=_TWO_NODES + queue("research", guaranteed(8)) + queue("serving", guaranteed(8)),
)
def guarantees_exceed_nodes(analysis: Analysis) -> Iterator[Problem]:
    state = analysis.volcano.state
    if not state.nodes.all:
        return
    shares = {each: amounts.counted(each.guarantee) for each in state.tree.children(ROOT)}
    for resource, total in amounts.total_of((share, 1) for share in shares.values()).items():
        if total > (present := state.nodes.total.get(resource, 0)):
            holders = sorted(
                (each for each in shares if resource in shares[each]), key=lambda q: -shares[q][resource]
            )
            first, *others = (
                Mark(each.manifest, bound_path("guarantee", resource), "guaranteed") for each in holders
            )
            yield Problem(
                f"the top-level Queues are guaranteed {amount_of(total, resource)}, and "
                f"{counted(len(state.nodes.all), 'Node')} can give {format_quantity(present, resource)}",
                first,
                related=others,
                doubt=state.nodes.doubt,
            )
