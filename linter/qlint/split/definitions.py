"""What a document defines, and what a second definition of the same thing says about the two."""

from collections.abc import Iterable
from itertools import pairwise

from qlint.core import kinds
from qlint.core.documents import Data
from qlint.core.fields import map_at, text_at
from qlint.core.kinds import Kind
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.core.wording import listed

ANY = "*"
"""In a key that is looked up: every name, or every namespace."""

SETTINGS = Kind("qlint", "Settings")
"""A scheduler's settings, in whichever form they are kept. The name is the scheduler's."""
KUEUE_SETTINGS = Ref(SETTINGS, "Kueue")
VOLCANO_SETTINGS = Ref(SETTINGS, "Volcano")

CLUSTER_QUEUES = frozenset({kinds.CLUSTER_QUEUE, kinds.COHORT, kinds.QUEUE})
QUEUES = CLUSTER_QUEUES | {kinds.LOCAL_QUEUE, kinds.NAMESPACE_QUEUE}
GROUPS = frozenset({kinds.VOLCANO_POD_GROUP, kinds.POD_GROUP, kinds.COMPOSITE_POD_GROUP, kinds.GANG_WORKLOAD})
QUEUE_SUPPORT = frozenset(kinds.KUEUE_SUPPORT_KINDS)
NAMESPACE_POLICIES = frozenset({kinds.LIMIT_RANGE, kinds.RESOURCE_QUOTA, kinds.ROLE, kinds.ROLE_BINDING})
GENERAL_SUPPORT = NAMESPACE_POLICIES | {
    kinds.NAMESPACE,
    kinds.NODE,
    kinds.PRIORITY_CLASS,
    kinds.RUNTIME_CLASS,
    kinds.CLUSTER_ROLE,
    kinds.CLUSTER_ROLE_BINDING,
    kinds.TRAINING_RUNTIME,
    kinds.CLUSTER_TRAINING_RUNTIME,
}
"""Kinds that one cluster's folders often repeat word for word."""
_NAMED_BY_OTHERS = QUEUES | GROUPS | QUEUE_SUPPORT | GENERAL_SUPPORT

_POD_GROUP_LABEL = "kueue.x-k8s.io/pod-group-name"
_CONTROLLERS = {
    "kueue-controller-manager": KUEUE_SETTINGS,
    "volcano-admission": VOLCANO_SETTINGS,
    "volcano-controllers": VOLCANO_SETTINGS,
    "volcano-scheduler": VOLCANO_SETTINGS,
}
_CHARTS = {"kueue": KUEUE_SETTINGS, "volcano": VOLCANO_SETTINGS}


def key_of(manifest: Manifest) -> Ref | None:
    """What one cluster can hold only once. Nothing refers to a job, so equal names of jobs prove nothing."""
    ref = manifest.ref
    if ref.kind in _NAMED_BY_OTHERS:
        return ref
    if ref.kind == kinds.POD:
        return ref if _is_group_member(manifest) else None
    return _settings_key(manifest)


def _is_group_member(pod: Manifest) -> bool:
    return _POD_GROUP_LABEL in pod.labels or "schedulingGroup" in pod.spec


def _settings_key(manifest: Manifest) -> Ref | None:
    """The `namespace` of the key tells apart the pieces of one scheduler's settings."""
    kind = manifest.ref.kind
    if kind == kinds.DEPLOYMENT:
        settings = _CONTROLLERS.get(manifest.ref.name)
        return settings and settings._replace(namespace=manifest.ref.name)
    if kind == kinds.CONFIG_MAP:
        files = map_at(manifest.data, "data")
        if any(type(text) is str and kinds.KUEUE_CONFIGURATION.group in text for text in files.values()):
            return KUEUE_SETTINGS
        return VOLCANO_SETTINGS if any(name.startswith("volcano-scheduler") for name in files) else None
    if kind in (kinds.KUEUE_CONFIGURATION, kinds.OPENSHIFT_KUEUE):
        return KUEUE_SETTINGS
    if kind == kinds.DATA_SCIENCE_CLUSTER:
        return KUEUE_SETTINGS._replace(namespace=kind.name)
    return _CHARTS.get(text_at(manifest.data, "chart")) if kind == kinds.HELM_VALUES else None


def is_support(manifest: Manifest) -> bool:
    """Whether it only serves queues and workloads, and is neither."""
    key = key_of(manifest)
    return key is not None and (
        key.kind in QUEUE_SUPPORT or key.kind in GENERAL_SUPPORT or key.kind == SETTINGS
    )


def marks_a_cluster(key: Ref) -> bool:
    """Whether two definitions of it, even equal ones, mean two clusters or two alternatives."""
    return key.kind == SETTINGS or (key.kind in QUEUES and key.namespace != UNSET_NAMESPACE)


def is_distinctive(namespace: str) -> bool:
    """Whether two folders that use this namespace probably mean the same one."""
    return namespace not in ("", "default", UNSET_NAMESPACE)


def all_agree(copies: Iterable[Manifest]) -> bool:
    """Whether a scheduler would see no difference between them."""
    return all(_substance(one) == _substance(other) for one, other in pairwise(copies))


def _substance(manifest: Manifest) -> Data:
    return {**manifest.data, "metadata": manifest.labels}


def rivalry(key: Ref, places: Iterable[str]) -> str:
    return f"{title_of(key)} has rival definitions in {listed(dict.fromkeys(places), most=3)}"


def title_of(key: Ref) -> str:
    if key.kind == SETTINGS:
        return f"the configuration of {key.name}"
    return f"a {key.kind.name} of {key.namespace}" if key.name == ANY else key.title
