"""What Volcano's webhooks do to one object. Checks against other objects are the solver's."""

from collections.abc import Iterable, Iterator

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import maps_at, texts_at
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.core.unknown import has_placeholder
from qlint.store.objects import Store
from qlint.volcano.causes import GateOff, QueueInvalid
from qlint.volcano.checks.cron_jobs import cron_job_faults
from qlint.volcano.checks.jobs import job_faults, topology_faults
from qlint.volcano.checks.queues import amount_faults, hierarchy_faults, root_as_parent, root_changes
from qlint.volcano.components import Program
from qlint.volcano.installation import Installation
from qlint.volcano.names import DEFAULT, ROOT
from qlint.volcano.queues import ALLOWED_NAMESPACES, parse_queue

_GENERATED_SUFFIX = 5


class Webhooks:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    def repair(self, manifest: Manifest, store: Store) -> Data | None:
        """Defaults replace a zero or an empty text before the schema sees it."""
        ref, spec = manifest.ref, manifest.spec
        if (
            ref.kind == kinds.QUEUE
            and self._installation.runs("/queues/mutate")
            and ref not in (ROOT, DEFAULT)
        ):
            repaired = spec | {"weight": 1} if spec.get("weight") == 0 else spec
        elif ref.kind == kinds.VOLCANO_JOB and self._installation.runs("/jobs/mutate", ref.namespace):
            repaired = _without_blank(spec, "queue")
            if tasks := maps_at(spec, "tasks"):
                repaired = repaired | {"tasks": [_without_blank(task, "name") for task in tasks]}
        else:
            return None
        return manifest.data | {"spec": repaired} if repaired != spec else None

    def validate(self, manifest: Manifest, store: Store) -> Iterable[Refusal]:
        kind, namespace = manifest.ref.kind, manifest.ref.namespace
        if kind.group not in (kinds.VOLCANO, kinds.VOLCANO_BATCH):
            return ()
        runs = self._installation.runs
        if kind == kinds.QUEUE:
            return self._queue_faults(manifest)
        if kind == kinds.NAMESPACE_QUEUE and runs("/namespacequeues/validate", namespace):
            return self._namespace_queue_faults(manifest)
        if kind == kinds.VOLCANO_JOB and runs("/jobs/validate", namespace):
            return job_faults(
                manifest, manifest.spec, ("spec",), _GENERATED_SUFFIX if manifest.ref.serial else 0
            )
        if kind == kinds.VOLCANO_CRON_JOB and runs("/cronjobs/validate", namespace):
            return cron_job_faults(manifest)
        if kind == kinds.VOLCANO_POD_GROUP and runs("/podgroups/validate", namespace):
            return _pod_group_faults(manifest)
        return ()

    def _queue_faults(self, manifest: Manifest) -> Iterator[Refusal]:
        allowed = texts_at(manifest.spec, "allowedNamespaces")
        if "*" in allowed and sum(not has_placeholder(entry) for entry in allowed) > 1:
            detail = "* must be the only entry of allowedNamespaces"
            yield QueueInvalid(
                subject=manifest, path=(*ALLOWED_NAMESPACES, allowed.index("*")), detail=detail
            )
        if self._installation.runs("/queues/validate"):
            queue = parse_queue(manifest)
            yield from (fault for fault in amount_faults(queue) if isinstance(fault, Refusal))
            yield from hierarchy_faults(manifest)
            # A dump shows the numbers that Volcano itself wrote there.
            if queue.ref == ROOT and self._installation.protects_root and not manifest.context:
                yield from root_changes(queue)

    def _namespace_queue_faults(self, manifest: Manifest) -> Iterator[Refusal]:
        if "admission" in self._installation.ungated:
            yield gate_off(self._installation, "admission", manifest)
        elif "spec" not in manifest.data:
            yield QueueInvalid(subject=manifest, detail="it has no spec")
        else:
            queue = parse_queue(manifest)
            yield from (fault for fault in amount_faults(queue) if isinstance(fault, Refusal))
            if queue.parent == ROOT:
                yield root_as_parent(queue)


def gate_off(installation: Installation, program: Program, user: Manifest) -> GateOff:
    """The cause lies in the program's flags. If a setting closed the gate, only `user` can be shown."""
    component = installation.components.get(program)
    subject = user
    path: KeyPath = ()
    if component and not component.namespace_queues:
        flag = component.flag("feature-gates")
        subject, path = component.manifest, flag.path if flag else component.path
    detail = "the NamespaceQueue feature gate is off"
    doubt = installation.gate_doubt if subject.ref.kind == kinds.HELM_VALUES else None
    return GateOff(subject=subject, path=path, program=program, detail=detail, doubt=doubt)


def _pod_group_faults(group: Manifest) -> Iterator[Refusal]:
    yield from topology_faults(group, group.spec, ("spec",))
    for index, policy in enumerate(maps_at(group.spec, "subGroupPolicy")):
        yield from topology_faults(group, policy, ("spec", "subGroupPolicy", index))


def _without_blank(data: Data, key: str) -> Data:
    return {name: value for name, value in data.items() if (name, value) != (key, "")}
