"""Kueue 0.10 to 0.19, as read from the release tags.

A fact starts at one release, or at several where it was also taken back into older branches.
"""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

Version = tuple[int, int, int]

LAST_PATCHES = {10: 6, 11: 9, 12: 10, 13: 10, 14: 8, 15: 8, 16: 9, 17: 8, 18: 6, 19: 2}
NEWEST: Version = (0, 19, 2)

Behaviour = Literal[
    "autoscaler-charged",
    "checks-name-own-flavors",
    "cluster-selector-accepted",
    "default-queue-minds-selector",
    "elastic-kinds-checked",
    "gcs-floor",
    "pod-integration-implied",
    "pod-set-groups-checked",
    "queue-annotation-ignored",
    "queue-totals-checked",
    "selector-keys-per-flavor",
    "sidecar-submitter-charged",
    "tiny-weight-refused",
    "uncovered-zero-passes",
    "webhooks-skip-system-namespaces",
]
_BEHAVIOURS: Mapping[Behaviour, str] = {
    "autoscaler-charged": "0.19",
    "checks-name-own-flavors": "0.16.6 0.17.1",
    "cluster-selector-accepted": "0.13.7 0.14.2",
    "default-queue-minds-selector": "0.18.5 0.19.1",
    "elastic-kinds-checked": "0.18",
    "gcs-floor": "0.17.6 0.18.2",
    "pod-integration-implied": "0.15",
    "pod-set-groups-checked": "0.14.2",
    "queue-annotation-ignored": "0.15",
    "queue-totals-checked": "0.14",
    "selector-keys-per-flavor": "0.17.6 0.18.2",
    "sidecar-submitter-charged": "0.17.7 0.18.3",
    "tiny-weight-refused": "0.12.10 0.13.5",
    "uncovered-zero-passes": "0.16",
    "webhooks-skip-system-namespaces": "0.18",
}

# From when each gate that bears on a verdict is on by default. Any other gate is off.
_GATES = {
    "AdmissionGatedBy": "0.19",
    "ElasticJobsViaWorkloadSlices": "0.18",
    "FairSharingPreemptWithinNominal": "0.17",
    "FairSharingPrioritizeNonBorrowing": "0.17",
    "FlavorFungibility": "0.10",
    "FlavorFungibilityPreserveScanProgress": "0.19",
    "KueueDRAIntegration": "0.18",
    "LocalQueueDefaulting": "0.12",
    "ManagedJobsNamespaceSelectorAlwaysRespected": "0.15",
    "MultiKueue": "0.10",
    "PartialAdmission": "0.10",
    "PrioritySortingWithinCohort": "0.10",
    "QuotaCheckStrategy": "0.19",
    "SchedulingEquivalenceHashing": "0.18",
    "TASMultiLayerTopology": "0.19",
    "TASProfileMixed": "0.15",
    "TASRecomputeAssignmentWithinSchedulingCycle": "0.19",
    "TASValidateWorkloadSliceSize": "0.18.5 0.19.1",
    "TopologyAwareScheduling": "0.14",
    "WorkloadIdentifierAnnotations": "0.18",
    "WorkloadValidateResourcesAreNonNegative": "0.18.5 0.19.1",
    "WorkloadValidationForPodSetMetadata": "0.18.5 0.19.1",
}

_EVER = range(10, 20)
_NEVER = range(0)

# The minor releases that have each integration, and those whose own Configuration lists it.
FRAMEWORKS = {
    "batch/job": (_EVER, _EVER),
    "deployment": (_EVER, range(16, 20)),
    "jobset.x-k8s.io/jobset": (_EVER, _EVER),
    "kubeflow.org/jaxjob": (range(12, 20), range(12, 19)),
    "kubeflow.org/mpijob": (_EVER, _EVER),
    "kubeflow.org/mxjob": (range(10, 11), range(10, 11)),
    "kubeflow.org/paddlejob": (_EVER, range(10, 19)),
    "kubeflow.org/pytorchjob": (_EVER, range(10, 19)),
    "kubeflow.org/tfjob": (_EVER, range(10, 19)),
    "kubeflow.org/xgboostjob": (_EVER, range(10, 19)),
    "leaderworkerset.x-k8s.io/leaderworkerset": (range(11, 20), range(16, 20)),
    "pod": (_EVER, range(16, 20)),
    "ray.io/raycluster": (_EVER, _EVER),
    "ray.io/rayjob": (_EVER, _EVER),
    "ray.io/rayservice": (range(17, 20), range(17, 20)),
    "sparkoperator.k8s.io/sparkapplication": (range(17, 20), _NEVER),
    "statefulset": (_EVER, range(16, 20)),
    "trainer.kubeflow.org/trainjob": (range(14, 20), range(14, 20)),
    "workload.codeflare.dev/appwrapper": (range(11, 20), range(11, 20)),
}

# The minor releases that serve each API version of a kind.
_SERVED = {"v1beta1": _EVER, "v1beta2": range(15, 20)}
_SERVED_BY_KIND = {
    "Cohort": _SERVED | {"v1alpha1": range(10, 13), "v1beta1": range(13, 20)},
    "Topology": _SERVED | {"v1alpha1": range(10, 14), "v1beta1": range(14, 20)},
}

CHART_VALUES = frozenset(
    {
        "certManager",
        "controllerManager",
        "enableCertManager",
        "enableKueueViz",
        "enableMutatingAdmissionPolicy",
        "enablePrometheus",
        "enableVisibilityAPF",
        "enableVisibilityAuthReaderRoleBinding",
        "fullnameOverride",
        "global",
        "kubernetesClusterDomain",
        "kueueViz",
        "managerConfig",
        "metrics",
        "metricsService",
        "mutatingWebhook",
        "nameOverride",
        "serviceAccount",
        "webhookService",
    }
)
"""The top-level values that the Helm chart of any of these releases reads."""


class Release(NamedTuple):
    version: Version
    most_pod_sets: int
    most_in_group: int
    """Flavors in a resource group, and resources too."""
    most_topology_levels: int
    behaviours: frozenset[Behaviour]
    gates: frozenset[str]
    """Those that are on by default."""
    frameworks: frozenset[str]
    default_frameworks: frozenset[str]

    def __str__(self) -> str:
        _, minor, patch = self.version
        return f"0.{minor}" if patch >= LAST_PATCHES[minor] else f"0.{minor}.{patch}"

    def has(self, behaviour: Behaviour) -> bool:
        return behaviour in self.behaviours

    def served_versions(self, kind: str) -> tuple[str, ...]:
        served = _SERVED_BY_KIND.get(kind, _SERVED)
        return tuple(sorted(name for name, minors in served.items() if self.version[1] in minors))


def parse_version(text: str) -> Version | None:
    """`0.14` is its last patch. `None` for anything but a supported release."""
    parts = text.removeprefix("v").split(".")
    if len(parts) not in (2, 3) or not all(p.isascii() and p.isdigit() and len(p) < 4 for p in parts):
        return None
    major, minor, *patch = map(int, parts)
    if major or minor not in LAST_PATCHES:
        return None
    return 0, minor, patch[0] if patch else LAST_PATCHES[minor]


@cache
def release(version: Version) -> Release:
    minor = version[1]
    return Release(
        version,
        most_pod_sets=18 if minor >= 19 else 10 if minor == 18 else 8,
        most_in_group=64 if minor >= 14 else 16,
        most_topology_levels=16 if minor >= 13 else 8,
        behaviours=frozenset(name for name, starts in _BEHAVIOURS.items() if _reached(version, starts)),
        gates=frozenset(name for name, starts in _GATES.items() if _reached(version, starts)),
        frameworks=frozenset(name for name, (minors, _) in FRAMEWORKS.items() if minor in minors),
        default_frameworks=frozenset(name for name, (_, minors) in FRAMEWORKS.items() if minor in minors),
    )


def releases() -> list[Release]:
    """The last patch of each minor release, newest first."""
    return [release((0, minor, patch)) for minor, patch in reversed(LAST_PATCHES.items())]


def _reached(version: Version, starts: str) -> bool:
    firsts = [tuple(map(int, start.split("."))) for start in starts.split()]
    return version >= firsts[-1] or any(version[:2] == first[:2] and version >= first for first in firsts)
