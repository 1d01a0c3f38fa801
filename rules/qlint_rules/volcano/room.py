"""Gangs that their queue can never hold."""

from collections.abc import Iterator
from functools import partial

from qlint.core.wording import counted, listed
from qlint.kube.quantities import format_quantity
from qlint.plugin import Analysis, Mark, Problem, rule
from qlint.volcano.causes import AboveCapability, CrowdedOut, NoRoom
from qlint.volcano.queues import Queue, bound_path
from qlint.volcano.room import own_capability
from qlint_rules.volcano._examples import guaranteed, job, namespace_queue, queue
from qlint_rules.volcano._room_fixes import guarantors, room_fixes
from qlint_rules.volcano._wording import amount, bound_mark, stored_queues

_ASSUMED = (
    "no scheduler configuration is in the inputs; limits of ancestors need capacity with enableHierarchy"
)


def _neighbours(guarantee: int) -> str:
    return (
        queue("research", 'capability: {cpu: 8}, allowedNamespaces: ["*"]')
        + namespace_queue("serving", f"parent: cluster/research, {guaranteed(guarantee)}", "vision")
        + namespace_queue("training", "parent: cluster/research")
    )


def _demand(cause: NoRoom) -> str:
    asked = amount(cause.asked, cause.resource)
    if cause.counts is None:
        return f"its minResources are {asked}"
    pods = sum(cause.counts)
    return f"its {'Pod needs' if pods == 1 else counted(pods, 'Pod') + ' need'} {asked}"


def _problem(analysis: Analysis, cause: NoRoom, fault: str, related: list[Mark], notes: list[str]) -> Problem:
    gang = cause.gang
    if cause.counts and sum(cause.counts) > gang.needed:
        notes.append(
            f"{counted(gang.needed, 'Pod')} would do, but spare ones take their turns first and use the room"
        )
    inherited = cause.holder is not None and cause.holder.ref != gang.queue.ref
    if (
        inherited
        and analysis.volcano.model.installation.config_assumed
        and analysis.cluster.settings.scope != "complete"
    ):
        notes.append(_ASSUMED)
    return Problem(
        f"{gang.manifest.ref.title} never starts: {_demand(cause)}, and {fault}",
        Mark(cause.subject, cause.path, _demand(cause).removeprefix("its ")),
        related=related,
        notes=notes,
        proposals=partial(room_fixes, analysis, cause),
    )


@rule(
    name="volcano-exceeds-capability",
    severity="error",
    summary="A gang's minimum is above the capability of its queue or of an ancestor.",
    why="""\
The workload is stored and stays pending for ever. A Job does not even get its Pods.

Only the minimum has to fit: `minAvailable` or `minMember` Pods, and a PodGroup's `minResources`. `deserved`
is no limit. Ancestors bind only under the `capacity` plugin with `enableHierarchy`.""",
    failing=queue("research", "capability: {cpu: 8}") + job("queue: research", replicas=3, cpu=4),
    passing=queue("research", "capability: {cpu: 8}") + job("queue: research", replicas=2, cpu=4),
)
def exceeds_capability(analysis: Analysis) -> Iterator[Problem]:
    for cause, _ in analysis.causes(AboveCapability):
        holder, resource, own = cause.holder, cause.resource, cause.gang.queue.ref
        assert holder is not None
        most = format_quantity(cause.most, resource)
        above = "" if holder.ref == own else f", above {own.name},"
        notes = (
            []
            if resource in holder.capability
            else ["once root has a capability, all that it leaves out is 0"]
        )
        related = bound_mark(holder, "capability", resource, f"at most {most}")
        yield _problem(
            analysis, cause, f"{holder.ref.title}{above} has a capability of {most}", related, notes
        )


@rule(
    name="volcano-guarantees-leave-no-room",
    severity="error",
    summary="A gang is within every capability, but other queues' guarantees take the room that it needs.",
    why="""\
A guarantee is set aside whether or not its queue has work. What a queue can get is its parent's room less the
guarantees of its siblings, at every level. So an idle sibling or uncle can keep a workload pending for ever,
while every queue is ready and the cluster is empty.""",
    failing=_neighbours(6) + job("queue: namespace/training", cpu=4),
    passing=_neighbours(4) + job("queue: namespace/training", cpu=4),
)
def guarantees_leave_no_room(analysis: Analysis) -> Iterator[Problem]:
    state = analysis.volcano.state
    for cause, _ in analysis.causes(CrowdedOut):
        own = state.tree.queues[cause.gang.queue.ref]
        fault, related = _squeeze(analysis, own, cause.holder, cause.resource, cause.most)
        yield _problem(analysis, cause, fault, related, [])


def _squeeze(
    analysis: Analysis, own: Queue, holder: Queue | None, resource: str, most: int
) -> tuple[str, list[Mark]]:
    """Who leaves `own` no more than `most`."""
    state = analysis.volcano.state
    rivals, left = guarantors(state, own, holder, resource), format_quantity(most, resource)
    if not rivals:
        return f"the Nodes have {left}", []
    whole = own_capability(holder)[resource].amount if holder else state.nodes.total[resource]
    source = f"the {format_quantity(whole, resource)} of {holder.ref.title if holder else 'the Nodes'}"
    culprits = listed((rival.ref.title for rival in rivals), most=3)
    takes = "guarantee of {} leaves" if len(rivals) == 1 else "guarantees of {} leave"
    related = [
        Mark(rival.manifest, bound_path("guarantee", resource), "set aside, even when idle")
        for rival in list(rivals)[:4]
    ]
    if holder:
        related += bound_mark(holder, "capability", resource, "shared by all below")
    return f"the {takes.format(culprits)} {own.ref.name} only {left} of {source}", related


@rule(
    name="volcano-queue-starved",
    severity="warning",
    summary="Other queues' guarantees leave a queue nothing of a resource.",
    why="""\
The queue is ready, and nothing that asks for the resource ever starts in it. Where a shared Queue sets no
guarantee of its own, nothing limits its tenants' guarantees, so one of them can reserve its whole capability.

Lower that guarantee, or give each tenant one. A `guarantee` on the shared Queue caps their sum.""",
    failing=_neighbours(8),
    passing=_neighbours(6),
)
def queue_starved(analysis: Analysis) -> Iterator[Problem]:
    state = analysis.volcano.state
    reported = {(cause.gang.queue.ref, cause.resource) for cause, _ in analysis.causes(CrowdedOut)}
    starved: dict[tuple[Queue | None, object, str], list[Queue]] = {}
    for each in stored_queues(analysis):
        if analysis.verdict(each.manifest) != "ready" or state.tree.children(each.ref):
            continue
        room = state.rooms.of(each)
        for resource, limit in room.most.items():
            fenced = resource in room.capability and not room.capability[resource].amount
            if not limit.amount and not fenced and limit.holder and (each.ref, resource) not in reported:
                starved.setdefault((limit.holder, each.parent, resource), []).append(each)
    for (holder, _, resource), victims in starved.items():
        if rivals := guarantors(state, victims[0], holder, resource):
            culprit = next(iter(rivals))
            titles = listed((each.ref.title for each in victims), most=3)
            assert holder is not None
            yield Problem(
                f"no {resource} is left for {titles}: all that {holder.ref.title} has is guaranteed to "
                f"{listed((rival.ref.title for rival in rivals), most=3)}",
                Mark(culprit.manifest, bound_path("guarantee", resource), "set aside, even when idle"),
                related=bound_mark(holder, "capability", resource, "shared by all below"),
                affects=[each.manifest for each in victims],
            )
