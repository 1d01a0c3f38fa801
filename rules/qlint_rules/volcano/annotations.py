"""Volcano's annotations where nothing reads them."""

from collections.abc import Iterator
from functools import partial

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import labels_at, text_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import has_placeholder
from qlint.kube.controllers import TEMPLATE_PATHS
from qlint.kube.pods import DEFAULT_SCHEDULER
from qlint.plugin import Analysis, Mark, Problem, Proposal, Remove, SetValue, rule
from qlint.volcano.gang import Gang
from qlint.volcano.names import (
    DEFAULT,
    GROUP_ANNOTATION,
    MIN_MEMBER_ANNOTATION,
    QUEUE_ANNOTATION,
    RAY_QUEUE_LABEL,
    workload_queue,
)
from qlint.volcano.workloads.pods import pod_annotation_path
from qlint_rules.volcano._examples import deployment, pod, queue

_NAMES_QUEUE = f"{QUEUE_ANNOTATION}: research"
_NAMES_MINIMUM = f'{MIN_MEMBER_ANNOTATION}: "2"'
_QUEUE_KEYS = (QUEUE_ANNOTATION, RAY_QUEUE_LABEL, "scheduling.volcano.sh/queue", "volcano.sh/queue")


@rule(
    name="volcano-scheduler-name-missing",
    severity="warning",
    summary="Pods name a Volcano queue or PodGroup, but not the Volcano scheduler.",
    why="""\
Without `schedulerName: volcano` the default scheduler places the Pods, one by one and outside every queue.
The annotation does nothing. Ignore this if a webhook of yours sets the scheduler.""",
    failing=queue("research") + pod(_NAMES_QUEUE, scheduler="default-scheduler"),
    passing=queue("research") + pod(_NAMES_QUEUE),
)
def scheduler_name_missing(analysis: Analysis) -> Iterator[Problem]:
    model = analysis.volcano.model
    owners = [outcome.manifest for outcome in model.strays if outcome.verdict == "unmanaged"]
    for gang in model.gangs:
        if gang.form == "pod-group" and analysis.verdict(gang.manifest) != "blocked":
            owners += (members.source for members in gang.foreign)
    volcano = model.installation.scheduler_names[0]
    for owner in owners:
        path = (*TEMPLATE_PATHS[owner.ref.kind], "spec", "schedulerName")
        # Any other name may be a second Volcano, or a scheduler that reads the same annotation.
        if text_at(owner.data, *path) not in ("", DEFAULT_SCHEDULER):
            continue
        joins = text_at(owner.data, *pod_annotation_path(owner, GROUP_ANNOTATION))
        key, target = (GROUP_ANNOTATION, "PodGroup") if joins else (QUEUE_ANNOTATION, "queue")
        yield Problem(
            f"{owner.ref.title} names a Volcano {target}, but lacks schedulerName: {volcano}, "
            "so the default scheduler places its Pods",
            Mark(owner, pod_annotation_path(owner, key), "the default scheduler ignores this"),
            proposals=partial(
                iter, [Proposal(f"set schedulerName to {volcano}", (SetValue(owner, path, volcano),))]
            ),
        )


@rule(
    name="volcano-queue-misplaced",
    severity="warning",
    summary="A workload names its Volcano queue in a place that is not read.",
    why="""\
The workload lands in another queue, usually `default`, outside the limits that were meant for it.

| workload | its queue |
| --- | --- |
| Volcano Job, PodGroup | `spec.queue` |
| Pod, Deployment, StatefulSet, batch Job | the annotation `scheduling.volcano.sh/queue-name` on the **Pod** |
| RayCluster, RayJob, RayService | the label `volcano.sh/queue-name` |

The annotation on a Namespace replaces `default` only if the webhook `/podgroups/mutate` is enabled.""",
    failing=queue("research") + deployment(own=_NAMES_QUEUE),
    passing=queue("research") + deployment(on_pods=_NAMES_QUEUE),
)
def queue_misplaced(analysis: Analysis) -> Iterator[Problem]:
    model = analysis.volcano.model
    for gang in model.gangs:
        if gang.queue.ref != DEFAULT:
            continue
        for source, path, name in _queue_mentions(gang):
            if workload_queue(name, source.ref.namespace) != DEFAULT:
                edits = (SetValue(gang.manifest, gang.named_queue.path, name), Remove(source, path))
                yield Problem(
                    f"{gang.manifest.ref.title} goes to Queue default, not to {name}: Volcano reads only "
                    f"{_right_place(gang)}",
                    Mark(source, path, "not read here", "key"),
                    proposals=partial(iter, [Proposal(f"move it to {_right_place(gang)}", edits)]),
                )
                break
    for home in analysis.store.of_kind(kinds.NAMESPACE):
        if QUEUE_ANNOTATION in home.annotations and not model.installation.runs(
            "/podgroups/mutate", home.ref.name
        ):
            assumed = "admission" not in model.installation.components
            yield Problem(
                f"the queue annotation of {home.ref.title} does nothing unless the "
                "webhook /podgroups/mutate is enabled",
                Mark(home, ("metadata", "annotations", QUEUE_ANNOTATION), "not read", "key"),
                severity="note" if assumed and analysis.cluster.settings.scope != "complete" else None,
            )


def _queue_mentions(gang: Gang) -> Iterator[tuple[Manifest, KeyPath, str]]:
    holders = [(gang.manifest, ()), *((each.source, each.template.path) for each in gang.members)]
    for source, holder in holders:
        for field in ("annotations", "labels"):
            path = (*holder, "metadata", field)
            written = labels_at(source.data, *path)
            yield from ((source, (*path, key), written[key]) for key in _QUEUE_KEYS if written.get(key))


def _right_place(gang: Gang) -> str:
    if gang.form == "pods":
        return f"the Pod's annotation {QUEUE_ANNOTATION}"
    return f"the label {RAY_QUEUE_LABEL}" if gang.form == "ray" else "spec.queue"


@rule(
    name="volcano-min-member-ignored",
    severity="warning",
    summary="A `group-min-member` annotation has no effect.",
    why="""\
Volcano reads `scheduling.volcano.sh/group-min-member` from the Pods' owner, not from the Pod template, and
takes only a whole number. Otherwise the minimum is 1, and the Pods start one by one.""",
    failing=deployment(on_pods=_NAMES_MINIMUM),
    passing=deployment(own=_NAMES_MINIMUM),
)
def min_member_ignored(analysis: Analysis) -> Iterator[Problem]:
    for gang in analysis.volcano.model.gangs:
        owner = gang.manifest
        if gang.form != "pods" or gang.minimum != 1:
            continue
        path = pod_annotation_path(owner, MIN_MEMBER_ANNOTATION)
        on_pods, own = text_at(owner.data, *path), text_at(owner.data, *gang.minimum_path)
        if on_pods not in ("", "1") and (not own or owner.ref.kind == kinds.POD):
            edits = (SetValue(owner, gang.minimum_path, on_pods), Remove(owner, path))
            moves = [Proposal(f"move it to the {owner.ref.kind.name}", edits)] if not own else []
            yield Problem(
                f"{owner.ref.title} is not scheduled as a gang: "
                "group-min-member is read from the Pods' owner, not from the Pod",
                Mark(owner, path, "not read here", "key"),
                proposals=partial(iter, moves),
            )
        elif own not in ("", "1") and not analysis.volcano.model.installation.reads_owners:
            message = (
                f"{owner.ref.title} is not scheduled as a gang: the controller manager runs with "
                "--inherit-owner-annotations=false, so it ignores group-min-member"
            )
            yield Problem(message, Mark(owner, gang.minimum_path, "counts as 1"))
        elif own and not own.isdecimal() and not has_placeholder(own):
            message = (
                f"{owner.ref.title} is not scheduled as a gang: "
                f"its group-min-member '{own}' is not a whole number"
            )
            yield Problem(message, Mark(owner, gang.minimum_path, "counts as 1"))
