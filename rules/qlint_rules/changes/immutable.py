"""Updates that the API server or a webhook refuses."""

from collections.abc import Iterator
from typing import Any

from qlint.core import kinds
from qlint.core.documents import KeyPath, dotted
from qlint.core.fields import value_at
from qlint.core.unknown import has_placeholder
from qlint.kube.quantities import parse_quantity
from qlint.plugin import Change, Manifest, Mark, Problem, change_rule
from qlint_rules.changes import _examples

# Fields that the update keeps, each with the value that leaving it out means.
_Fields = dict[KeyPath, Any]

_FIXED: dict[kinds.Kind, _Fields] = {
    kinds.LOCAL_QUEUE: {("spec", "clusterQueue"): None},
    kinds.CLUSTER_QUEUE: {("spec", "concurrentAdmissionPolicy"): None},
    kinds.ADMISSION_CHECK: {("spec", "controllerName"): None},
    kinds.TOPOLOGY: {("spec", "levels"): None},
    kinds.NAMESPACE_QUEUE: {("spec", "parent"): "cluster/default"},
    kinds.PRIORITY_CLASS: {("value",): 0, ("preemptionPolicy",): "PreemptLowerPriority"},
}
_FIXED_WITH_TOPOLOGY: _Fields = dict.fromkeys(
    ("spec", name) for name in ("topologyName", "nodeLabels", "tolerations")
)

# Kinds whose spec is fixed but for these fields, at any depth.
_OPEN = {
    kinds.POD_GROUP: {"minCount"},
    kinds.COMPOSITE_POD_GROUP: set(),
    kinds.GANG_WORKLOAD: {"minCount", "controllerRef"},
    kinds.VOLCANO_JOB: {"minAvailable", "replicas", "priorityClassName"},
}
_FIXED_IN_A_JOB: _Fields = dict.fromkeys(
    ("spec", name) for name in ("template", "selector", "completionMode")
)
_JOBS = (kinds.JOB, kinds.VOLCANO_JOB)


@change_rule(
    name="field-immutable",
    severity="error",
    summary="The change edits a field that cannot be updated.",
    why="""
    The cluster refuses the update, so the sync fails and the old value stays. Create the object
    under a new name, or have it deleted and created again.

    For a Job this is a note, since Jobs are usually created anew for each run.
    """,
    failing=_examples.change(_examples.KUEUE, "clusterQueue: research", "clusterQueue: teaching"),
    passing=_examples.change(_examples.KUEUE, "main, namespace: lab", "other, namespace: lab"),
)
def field_immutable(change: Change) -> Iterator[Problem]:
    for old, new in change.updates():
        for path in _fixed_fields_changed(old, new):
            before = value_at(old.data, *path)
            was = f" from {before}" if isinstance(before, str | int) else ""
            yield Problem(
                f"{new.ref.title} cannot be updated: {dotted(path)} is immutable",
                Mark(new, path, f"changed{was}"),
                notes=["delete the object and create it again, or give it a new name"],
                severity="note" if new.ref.kind in _JOBS else None,
            )


def _fixed_fields_changed(old: Manifest, new: Manifest) -> Iterator[KeyPath]:
    kind = new.ref.kind
    fixed = _FIXED.get(kind, {})
    if kind == kinds.RESOURCE_FLAVOR and "topologyName" in old.spec:
        fixed = _FIXED_WITH_TOPOLOGY
    elif kind == kinds.JOB:
        fixed = _FIXED_IN_A_JOB
    elif kind in _OPEN and old.api_version == new.api_version:
        fixed = {("spec",): None}
    for path, default in fixed.items():
        before, after = (default if (v := value_at(each.data, *path)) is None else v for each in (old, new))
        if found := _first_difference(before, after, path, _OPEN.get(kind, set())):
            yield found


def _first_difference(before: Any, after: Any, path: KeyPath, open_fields: set[str]) -> KeyPath | None:
    pending = [(before, after, path)]
    while pending:
        old, new, at = pending.pop()
        if isinstance(old, dict) and isinstance(new, dict):
            keys = [key for key in new | old if key not in open_fields]
            pending += [(old.get(key), new.get(key), (*at, key)) for key in reversed(keys)]
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            pending += [(old[index], new[index], (*at, index)) for index in reversed(range(len(new)))]
        elif not _may_be_equal(old, new, at):
            return at
    return None


def _may_be_equal(old: Any, new: Any, at: KeyPath) -> bool:
    if (
        old == new
        or not (old or new)
        or any(isinstance(each, str) and has_placeholder(each) for each in (old, new))
    ):
        return True
    return "resources" in at and parse_quantity(old) == parse_quantity(new) is not None
