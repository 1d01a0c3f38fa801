"""The groups of one cluster, and who joins them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause
from qlint.gangs.causes import FieldIgnored
from qlint.gangs.groups import Group, group_in_workload, group_of_job, parse_group
from qlint.gangs.installation import Installation
from qlint.gangs.members import Member, named_group, parse_member
from qlint.gangs.pod_specs import makes_pods, pod_specs
from qlint.gangs.templates import templates_of
from qlint.graph import Edge
from qlint.store.objects import Store

_AUTOSCALER = kinds.Kind("autoscaling", "HorizontalPodAutoscaler")


class Model(Struct, frozen=True, kw_only=True):
    store: Store
    installation: Installation
    groups: Mapping[Ref, Group]
    """Those that exist."""
    children: Mapping[Ref, Sequence[Group]]
    """By the parent that they name, refused ones included."""
    members: Mapping[Ref, Sequence[Member]]
    """By the group that they name, refused ones included."""
    ignored: Sequence[Cause]
    """Fields of workloads that have no effect."""

    def exists(self, group: Group) -> bool:
        return self.groups.get(group.ref) is group

    def edges(self) -> Iterator[Edge]:
        for parent, children in self.children.items():
            yield from (Edge(child.ref, parent, "parent") for child in children)
        for group in self.groups.values():
            if group.template:
                yield Edge(group.ref, group.template.workload, "template")
        for ref, members in self.members.items():
            # A group that is no object of its own is part of a Workload, or of the member itself.
            target = self.groups[ref].manifest.ref if ref in self.groups else ref
            yield from (
                Edge(each.manifest.ref, target, "group") for each in members if each.manifest.ref != target
            )


def build_model(store: Store, installation: Installation) -> Model:
    builder = _Builder(store, installation)
    absent = {each.ref: each for each in (*store.refusals, *store.unsettled) if not store.get(each.ref)}
    for manifest in (*store.stored(), *absent.values()):
        if builder.reads(manifest.ref.kind):
            builder.add(manifest)
    return builder.model()


class _Builder:
    def __init__(self, store: Store, installation: Installation) -> None:
        self._store = store
        self._installation = installation
        self._jobs_make_groups = installation.has("jobs")
        self._read: dict[kinds.Kind, bool] = {kinds.POD_GROUP: True, kinds.COMPOSITE_POD_GROUP: True}
        self._groups: dict[Ref, Group] = {}
        self._children: dict[Ref, list[Group]] = defaultdict(list)
        self._members: dict[Ref, list[Member]] = defaultdict(list)
        self._ignored: list[Cause] = []
        self._autoscaled = {_scaled_by(autoscaler) for autoscaler in store.of_kind(_AUTOSCALER)}

    def model(self) -> Model:
        for members in self._members.values():
            members.sort(key=lambda member: member.manifest.order)
        return Model(
            store=self._store,
            installation=self._installation,
            groups=self._groups,
            children=dict(self._children),
            members=dict(self._members),
            ignored=self._ignored,
        )

    def reads(self, kind: kinds.Kind) -> bool:
        if kind not in self._read:
            self._read[kind] = makes_pods(kind)
        return self._read[kind]

    def add(self, manifest: Manifest) -> None:
        if manifest.ref.kind in kinds.GANG_KINDS:
            self._add_group(parse_group(manifest, self._installation))
            return
        for path, spec in pod_specs(manifest):
            joins = "schedulingGroup" in spec or "workloadRef" in spec
            if joins:
                self._join(manifest, path, spec)
            if manifest.ref.kind in (kinds.JOB, kinds.CRON_JOB):
                self._add_job(manifest, path, joins=joins)

    def _add_group(self, group: Group) -> None:
        if self._store.get(group.ref):
            self._groups[group.ref] = group
        if group.parent:
            self._children[group.parent].append(group)

    def _join(self, manifest: Manifest, path: KeyPath, spec: Data) -> None:
        named = named_group(spec, path, manifest.ref.namespace)
        if named is None:
            return
        ref, named_at = named
        if gate := self._installation.closed_gate("groups"):
            self._ignore(manifest, named_at[:-1], gate)
            return
        self._members[ref].append(parse_member(manifest, path, ref, named_at, self._autoscaled))
        if "workloadRef" in named_at and ref not in self._groups:
            link = map_at(spec, "workloadRef")
            workload = self._store.get(Ref(kinds.GANG_WORKLOAD, text_at(link, "name"), ref.namespace))
            for template in templates_of(workload) if workload else ():
                if workload and template.name == link.get("podGroup"):
                    self._groups[ref] = group_in_workload(ref, workload, template, self._installation)

    def _add_job(self, manifest: Manifest, spec_path: KeyPath, *, joins: bool) -> None:
        path = spec_path[:-2]
        if self._jobs_make_groups and not joins:
            group = group_of_job(manifest, path, self._installation)
            if group and self._store.get(manifest.ref):
                self._groups[group.ref] = group
                self._members[group.ref].append(parse_member(manifest, spec_path, group.ref, group.path, ()))
        elif "scheduling" in map_at(manifest.data, *path):
            self._ignore(manifest, (*path, "scheduling"), self._installation.closed_gate("jobs"))

    def _ignore(self, manifest: Manifest, path: KeyPath, gate: str | None) -> None:
        if self._store.get(manifest.ref):
            self._ignored.append(FieldIgnored(subject=manifest, path=path, gate=gate))


def _scaled_by(autoscaler: Manifest) -> Ref:
    target = map_at(autoscaler.spec, "scaleTargetRef")
    return Ref(kinds.Kind("apps", text_at(target, "kind")), text_at(target, "name"), autoscaler.ref.namespace)
