"""What the workload kinds share on their way to a `Gang`."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause
from qlint.core.unknown import Count, Unknown, has_placeholder, unfilled
from qlint.kube.pods import PodTemplate, parse_template
from qlint.kube.priorities import NO_PRIORITY, PriorityClasses
from qlint.kube.requests import pod_requests
from qlint.store.objects import Store
from qlint.store.pod_admission import PodAdmission
from qlint.volcano.amounts import Amounts, counted, exceeds, unknown_among
from qlint.volcano.causes import Fault, PriorityClassMissing
from qlint.volcano.gang import Form, Gang, Members, QueueName
from qlint.volcano.installation import Installation
from qlint.volcano.names import DEFAULT, PREEMPTABLE_ANNOTATION, QUEUE_ANNOTATION, workload_queue

_TRUE = ("1", "t", "true")


class Surroundings:
    """What a workload needs to know of its cluster."""

    def __init__(self, store: Store, installation: Installation) -> None:
        self.store = store
        self.installation = installation
        self.priorities = PriorityClasses(store.of_kind(kinds.PRIORITY_CLASS))
        self._pod_admission = PodAdmission(store)

    def requests(self, owner: Manifest, template: PodTemplate) -> dict[str, Count]:
        """Of a real Pod, to which its namespace's LimitRanges add their defaults."""
        if self.store.of_kind(kinds.LIMIT_RANGE):
            template = parse_template(
                self._pod_admission.with_defaults(replace(owner, data=template.data)), ()
            )
        return pod_requests(template)

    def is_volcano(self, scheduler: str) -> bool:
        return scheduler in self.installation.scheduler_names

    def landing(self, named: QueueName, namespace: str) -> QueueName:
        """The queue of the PodGroup, once its mutating webhook has run."""
        if named.ref != DEFAULT or not self.installation.runs("/podgroups/mutate", namespace):
            return named
        home = self.store.get(Ref(kinds.NAMESPACE, namespace))
        if home is None or QUEUE_ANNOTATION not in home.annotations:
            return named
        return queue_name(home, ("metadata", "annotations", QUEUE_ANNOTATION), namespace)


def queue_name(source: Manifest, path: KeyPath, namespace: str) -> QueueName:
    return QueueName(workload_queue(text_at(source.data, *path), namespace), source, path)


class Draft:
    """A gang in the making. It replaces each unknown number by the one that fits most easily."""

    def __init__(self, manifest: Manifest, minimum: Count, around: Surroundings) -> None:
        self.manifest = manifest
        self.members: list[Members] = []
        self.late: list[Members] = []
        self.foreign: list[Members] = []
        self.holds: list[Fault] = []
        self.lost: list[Fault] = []
        self.open_amounts: dict[str, Unknown] = {}
        self.minimum = 1 if isinstance(minimum, Unknown) else minimum
        self._written_minimum = minimum
        self._counts: list[Count] = []
        self._refused: dict[Members, Sequence[Cause]] = {}
        self._around = around

    def add(
        self,
        source: Manifest,
        template: PodTemplate,
        count: Count,
        count_path: KeyPath,
        *,
        role: str,
        scheduler: str,
        class_path: KeyPath | None = None,
        late: bool = False,
    ) -> Members:
        """`class_path` is where the Pods' priority class is named, if not in their template."""
        requests = self._around.requests(source, template)
        class_path = class_path or (*template.path, "spec", "priorityClassName")
        priority = self._around.priorities.resolve(text_at(source.data, *class_path))
        self._counts.append(count)
        self.open_amounts |= unknown_among(requests)
        for number in (count, self._written_minimum):
            if isinstance(number, Unknown):
                self.open_amounts |= dict.fromkeys(requests, number)
        members = Members(
            role=role,
            count=max(self.minimum, 1) if isinstance(count, Unknown) else count,
            requests=counted(requests),
            template=template,
            source=source,
            count_path=count_path,
            priority=priority or NO_PRIORITY,
            preemptable=_is_preemptable(source, template),
        )
        if priority is None:
            self._refused[members] = _class_faults(source, class_path, self._around.store)
        if has_placeholder(scheduler) and not self._around.is_volcano(scheduler):
            self.holds.append(unfilled(scheduler))
        elif not self._around.is_volcano(scheduler):
            self.foreign.append(members)
            return members
        (self.late if late else self.members).append(members)
        return members

    def finish(
        self,
        form: Form,
        queue: QueueName,
        minimum_path: KeyPath,
        min_resources: Amounts | None,
        priority_class: str,
        role_minimums: Mapping[str, Count] | None = None,
    ) -> Gang:
        priorities = self._around.priorities
        gang = Gang(
            manifest=self.manifest,
            form=form,
            named_queue=queue,
            queue=self._around.landing(queue, self.manifest.ref.namespace),
            minimum=self.minimum,
            minimum_path=minimum_path,
            role_minimums=self._binding(role_minimums or {}),
            min_resources=min_resources,
            members=self.members,
            late=self.late,
            foreign=self.foreign,
            priority=priorities.resolve(priority_class) or priorities.default,
            holds=(*self.holds, *_open_headcount(self._written_minimum, self._counts)),
            lost=tuple(self.lost),
            open_amounts=self.open_amounts,
        )
        return _without_refused(gang, self._refused) if self._refused else gang

    def _binding(self, role_minimums: Mapping[str, Count]) -> dict[str, int]:
        known = {role: least for role, least in role_minimums.items() if isinstance(least, int)}
        return known if len(known) == len(role_minimums) and sum(known.values()) <= self.minimum else {}


def _class_faults(source: Manifest, path: KeyPath, store: Store) -> Sequence[Cause]:
    ref = Ref(kinds.PRIORITY_CLASS, text_at(source.data, *path))
    missing = PriorityClassMissing(subject=source, path=path, target=ref, doubt=store.doubt(ref))
    return store.refusals_of(ref) or [missing]


def _without_refused(gang: Gang, refused: Mapping[Members, Sequence[Cause]]) -> Gang:
    """Pods that the API server refuses stop the gang only if it needs them."""
    causes = tuple(dict.fromkeys(cause for each in refused.values() for cause in each))
    rest = replace(
        gang,
        members=[each for each in gang.members if each not in refused],
        late=[each for each in gang.late if each not in refused],
        remarks=causes,
    )
    if rest.is_whole(rest.counts) and not any(cause.doubt for cause in causes):
        return rest
    return replace(gang, holds=(*causes, *gang.holds))


def _open_headcount(minimum: Count, counts: Sequence[Count]) -> list[Unknown]:
    """Whether there are enough Pods, where a placeholder leaves that open."""
    known = sum(count for count in counts if isinstance(count, int))
    if isinstance(minimum, int) and minimum <= max(known, 1):
        return []
    short = exceeds(minimum, sum(counts))
    return [short] if isinstance(short, Unknown) else []


def _is_preemptable(owner: Manifest, template: PodTemplate) -> bool:
    holders = [template.data]
    if owner.ref.kind == kinds.VOLCANO_JOB:
        holders.insert(0, owner.data)
    for field in ("annotations", "labels"):
        for holder in holders:
            if value := text_at(holder, "metadata", field, PREEMPTABLE_ANNOTATION):
                return value.lower() in _TRUE
    return True
