"""PodGroups with their members, and the Pods and controllers for which Volcano makes a PodGroup."""

import re
from collections.abc import Sequence
from functools import partial

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_or, map_at, text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.unknown import Count, has_placeholder, unfilled
from qlint.kube.controllers import ONE_BY_ONE, TEMPLATE_PATHS, pods_at_once
from qlint.kube.pods import parse_template
from qlint.kube.quantities import parse_resources
from qlint.volcano.amounts import counted, total_of, unknown_among
from qlint.volcano.causes import Fault
from qlint.volcano.gang import Gang, Members
from qlint.volcano.names import GROUP_ANNOTATION, MIN_MEMBER_ANNOTATION, QUEUE_ANNOTATION, ROLE_ANNOTATION
from qlint.volcano.workloads.draft import Draft, Surroundings, queue_name

_COUNT = re.compile(r"\+?[0-9]{1,9}")


def template_of(owner: Manifest) -> Data:
    return map_at(owner.data, *TEMPLATE_PATHS[owner.ref.kind])


def pod_annotation_path(owner: Manifest, key: str) -> KeyPath:
    return (*TEMPLATE_PATHS[owner.ref.kind], "metadata", "annotations", key)


def min_member_path(owner: Manifest) -> KeyPath:
    """On the Pods' direct owner, which for a CronJob is each Job."""
    holder = ("spec", "jobTemplate") if owner.ref.kind == kinds.CRON_JOB else ()
    return (*holder, "metadata", "annotations", MIN_MEMBER_ANNOTATION)


def group_named_by(owner: Manifest) -> Ref | None:
    name = text_at(owner.data, *pod_annotation_path(owner, GROUP_ANNOTATION))
    return Ref(kinds.VOLCANO_POD_GROUP, name, owner.ref.namespace) if name else None


def pod_group_gang(
    group: Manifest, owners: Sequence[Manifest], lost: Sequence[Fault], around: Surroundings
) -> Gang:
    spec = group.spec
    draft = Draft(group, count_or(0, spec, "minMember"), around)
    draft.lost += lost
    for owner in sorted(owners, key=lambda each: each.order):
        _add_pods(draft, owner)
    written = parse_resources(map_at(spec, "minResources"))
    draft.open_amounts |= unknown_among(written)
    roles = map_at(spec, "minTaskMember")
    return draft.finish(
        "pod-group",
        queue_name(group, ("spec", "queue"), group.ref.namespace),
        ("spec", "minMember"),
        counted(written) if "minResources" in spec else None,
        text_at(spec, "priorityClassName"),
        {role: count_or(0, roles, role) for role in roles},
    )


def implied_gang(owner: Manifest, around: Surroundings) -> Gang:
    """The queue is read from the Pod, and the minimum from its owner."""
    draft = Draft(owner, _min_member(owner) if around.installation.reads_owners else 1, around)
    members = _add_pods(draft, owner)
    return draft.finish(
        "pods",
        queue_name(owner, pod_annotation_path(owner, QUEUE_ANNOTATION), owner.ref.namespace),
        min_member_path(owner),
        total_of([(members.requests, draft.minimum)]),
        members.template.priority_class,
    )


def _min_member(owner: Manifest) -> Count:
    text = "" if owner.ref.kind == kinds.POD else text_at(owner.data, *min_member_path(owner))
    if has_placeholder(text):
        return unfilled(text)
    return int(text) if _COUNT.fullmatch(text) else 1


def _add_pods(draft: Draft, owner: Manifest) -> Members:
    template, pods = parse_template(template_of(owner), TEMPLATE_PATHS[owner.ref.kind]), pods_at_once(owner)
    role = template.annotations.get(ROLE_ANNOTATION) or template.labels.get(ROLE_ANNOTATION, "")
    add = partial(draft.add, owner, template, role=role, scheduler=template.scheduler_name)
    replicas = count_or(1, owner.spec, "replicas")
    if pods.path == ONE_BY_ONE and isinstance(replicas, int):
        add(replicas - 1, pods.path, late=True)
    return add(pods.count, pods.path)
