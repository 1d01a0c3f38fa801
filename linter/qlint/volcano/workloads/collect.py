"""Find the workloads that Volcano handles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from qlint.core import kinds
from qlint.core.fields import maps_at, text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Outcome
from qlint.core.unknown import has_placeholder
from qlint.kube.controllers import TEMPLATE_PATHS, pods_at_once
from qlint.store.objects import Store
from qlint.volcano.causes import Fault, GroupMissing, weigh
from qlint.volcano.gang import Gang
from qlint.volcano.installation import Installation
from qlint.volcano.names import GROUP_ANNOTATION, QUEUE_ANNOTATION
from qlint.volcano.workloads.draft import Surroundings
from qlint.volcano.workloads.jobs import job_gang
from qlint.volcano.workloads.pods import (
    group_named_by,
    implied_gang,
    pod_annotation_path,
    pod_group_gang,
    template_of,
)
from qlint.volcano.workloads.ray import CLUSTER_PATHS, ray_gang, selects_volcano


class Workloads:
    """Of the objects that exist elsewhere only live PodGroups count, since they stand for their owners."""

    def __init__(self, store: Store, installation: Installation) -> None:
        self.gangs: list[Gang] = []
        self.strays: list[Outcome] = []
        """Pods and controllers that ask for Volcano and are in no gang."""
        self.members: dict[Ref, list[Manifest]] = defaultdict(list)
        """The Pods and controllers that name each PodGroup."""
        self._store = store
        self._around = around = Surroundings(store, installation)
        for kind in TEMPLATE_PATHS:
            for owner in store.of_kind(kind):
                self._add_owner(owner)
        self.gangs += (job_gang(job, around) for job in self._own(kinds.VOLCANO_JOB, kinds.VOLCANO_CRON_JOB))
        self.gangs += (ray_gang(ray, around) for ray in self._own(*CLUSTER_PATHS) if selects_volcano(ray))
        lost = _lost_members(store)
        self.gangs += (
            pod_group_gang(group, self.members[group.ref], lost[group.ref], around)
            for group in store.of_kind(kinds.VOLCANO_POD_GROUP)
            if not group.context or phase_of(group) in ("Running", "Inqueue", "Unknown")
        )

    def _own(self, *wanted: kinds.Kind) -> Iterator[Manifest]:
        return (manifest for kind in wanted for manifest in self._store.of_kind(kind) if not manifest.context)

    def _add_owner(self, owner: Manifest) -> None:
        template = template_of(owner)
        scheduler = text_at(template, "spec", "schedulerName")
        group = group_named_by(owner)
        if group and self._store.get(group):
            if _is_member(owner):
                self.members[group].append(owner)
            return
        annotated = bool(group or text_at(template, "metadata", "annotations", QUEUE_ANNOTATION))
        managed = self._around.is_volcano(scheduler) or (annotated and has_placeholder(scheduler))
        if owner.context or not (managed or annotated):
            return
        if not managed or pods_at_once(owner).count == 0:
            self.strays.append(Outcome(owner, "unmanaged"))
        elif group:
            path = pod_annotation_path(owner, GROUP_ANNOTATION)
            missing = GroupMissing(subject=owner, path=path, target=group, doubt=self._store.doubt(group))
            ruling = weigh(self._store.refusals_of(group) or [missing])
            self.strays.append(ruling.outcome(owner, "admitted", "blocked"))
        else:
            self.gangs.append(implied_gang(owner, self._around))


def phase_of(manifest: Manifest) -> str:
    return text_at(manifest.data, "status", "phase")


def _lost_members(store: Store) -> dict[Ref, list[Fault]]:
    absent: list[tuple[Manifest, Iterable[Fault]]] = [*store.refusals.items()]
    absent += ((owner, [unknown]) for owner, unknown in store.unsettled.items())
    lost: dict[Ref, list[Fault]] = defaultdict(list)
    for owner, faults in absent:
        if owner.ref.kind in TEMPLATE_PATHS and not store.get(owner.ref) and (group := group_named_by(owner)):
            lost[group] += faults
    return lost


def _is_member(owner: Manifest) -> bool:
    """A dump holds the Pods themselves: their controllers would count them twice."""
    if owner.ref.kind == kinds.POD:
        return not owner.context or phase_of(owner) not in ("Succeeded", "Failed")
    return not owner.context and not maps_at(owner.data, "metadata", "ownerReferences")
