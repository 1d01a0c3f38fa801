"""Gang scheduling in Kubernetes 1.35 to 1.37. Each release drops the API version of the one before."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Feature = Literal["groups", "gangs", "priority", "topology", "parents", "claims", "preemption", "jobs"]


class Release(NamedTuple):
    name: str
    versions: Mapping[str, tuple[str, ...]]
    """Of each kind in scheduling.k8s.io, best last."""
    pod_fields: tuple[str, ...]
    """The field by which a Pod joins a group, then any others that came with gangs."""
    gates: Mapping[Feature, tuple[str, ...]]
    """All that each of its features needs."""
    jobs_ask_for_gangs: bool = False
    """A Job has `spec.scheduling`. Before, an Indexed Job became a gang by its shape."""
    templates_checked: bool = False
    """An admission plugin refuses a PodGroup whose template is missing."""


_GROUPS = ("GenericWorkload",)
_TOPOLOGY = (*_GROUPS, "TopologyAwareWorkloadScheduling")
_SINCE_1_36: Mapping[Feature, tuple[str, ...]] = {
    "groups": _GROUPS,
    "topology": _TOPOLOGY,
    "claims": (*_GROUPS, "DRAWorkloadResourceClaims"),
    "jobs": (*_GROUPS, "WorkloadWithJob"),
}

RELEASES = (
    Release(
        "1.35",
        {"Workload": ("v1alpha1",)},
        ("workloadRef",),
        {"groups": _GROUPS, "gangs": (*_GROUPS, "GangScheduling")},
    ),
    Release(
        "1.36",
        {"Workload": ("v1alpha2",), "PodGroup": ("v1alpha2",)},
        ("schedulingGroup",),
        {
            **_SINCE_1_36,
            "gangs": (*_GROUPS, "GangScheduling"),
            "priority": (*_GROUPS, "WorkloadAwarePreemption"),
        },
        templates_checked=True,
    ),
    Release(
        "1.37",
        {
            "Workload": ("v1alpha3", "v1beta1"),
            "PodGroup": ("v1alpha3", "v1beta1"),
            "CompositePodGroup": ("v1alpha3",),
        },
        ("schedulingGroup", "evictionResponders"),
        {
            **_SINCE_1_36,
            "gangs": _GROUPS,
            "priority": _GROUPS,
            "parents": (*_TOPOLOGY, "CompositePodGroup"),
            "preemption": (*_GROUPS, "PodGroupPreemptionPolicy"),
        },
        jobs_ask_for_gangs=True,
    ),
)

ASSUMED_ON = frozenset({*_TOPOLOGY, "GangScheduling", "CompositePodGroup"})
"""Every one of these gates is off by default, but a cluster that is given gangs will have turned them on."""

DEEPEST_TREE = 4
"""In levels, counting the leaf."""
