"""Which inputs concern queues. In real repositories about one YAML file in 25 does, and bytes show which."""

import re
from collections.abc import Iterable

from qlint.core import kinds
from qlint.core.documents import Data, Document
from qlint.core.fields import map_at, text_at, value_at

QUEUE_KINDS = frozenset(
    {"ClusterQueue", "LocalQueue", "Cohort", "ResourceFlavor", "Topology", "AdmissionCheck"}
    | {"WorkloadPriorityClass", "ProvisioningRequestConfig", "MultiKueueConfig", "MultiKueueCluster"}
    | {"Queue", "NamespaceQueue"}
)
"""The kinds that set queues up, as opposed to those that wait in them."""

NAMED_KINDS = frozenset({"PriorityClass", "RuntimeClass", "TrainingRuntime", "ClusterTrainingRuntime"})
"""Supporting kinds that a workload names, so that their absence is a fault."""

SUPPORTING_KINDS = NAMED_KINDS | {
    *("Namespace", "Node", "LimitRange", "ResourceQuota"),
    *("DataScienceCluster", "OperatorCondition"),
}
ACCESS_KINDS = frozenset({"Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"})
WORKLOAD_KINDS = frozenset(
    {"Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "LeaderWorkerSet"}
    | {"JobSet", "RayCluster", "RayJob", "RayService", "SparkApplication", "AppWrapper", "TrainJob"}
    | {"PyTorchJob", "TFJob", "MPIJob", "XGBoostJob", "PaddleJob", "JAXJob"}
)
ALL_FURTHER_KINDS = SUPPORTING_KINDS | ACCESS_KINDS | WORKLOAD_KINDS
INSTALLATION_KINDS = frozenset({"Deployment", "ConfigMap", "Configuration", kinds.HELM_VALUES.name})
"""What a controller's own manifests may define, of the kinds that matter here."""

REQUIRED_FIELDS = ("name", "image", "clusterQueue", "nominalQuota")
"""Scalars for which "empty" is never what was meant."""

CHARTS = ("kueue", "volcano")
QUEUE_APIS = (
    f"{kinds.KUEUE}/v1beta1",
    f"{kinds.KUEUE}/v1beta2",
    f"{kinds.VOLCANO}/v1beta1",
    f"{kinds.VOLCANO_BATCH}/v1alpha1",
)
"""For charts that ask which APIs the cluster has."""

_SIGNS = {
    b"kueue": rb"""kueue\.openshift\.io | /kueue(?:[:@]|/releases/|/+config/|\.git) | charts/kueue\b
        | \bname"?:\s*["']?kueue-operator\b
        | chart"?:\s*["']?kueue\b | chartRef:(?:\s+\w+:\s\S+){0,2}\s+name:\s["']?kueue\b
        | \bkueue:(?:\s+\w+:\s\S+){0,3}?\s+managementState:\s["']?(?:Managed|Unmanaged)
        | \bname:\s["']?kueue["']?\s[^-]{0,200}\brepo""",
    b"volcano": rb"""volcano-scheduler | volcanosh/ | volcano-sh[/.]
        | (?:schedulerName|scheduler-name|batchScheduler|chart)"?:\s*["']?volcano\b""",
    b"scheduling": rb"""scheduling\.k8s\.io/(?:v1alpha|v1beta|group-name) | schedulingGroup\b
        | \bscheduling"?:[\s{"]*+schedulingPolicy""",
    b"scheduling.k8s.io/v1": rb"""\bkind"?:\s*["']?(?:Workload|PodGroup|CompositePodGroup)\b""",
    b"workloadRef": rb"workloadRef[\s\S]{0,200}?\bpodGroup\b",
    b"codeflare": rb"workload\.codeflare\.dev/",
    b"vc-": rb"vc-(?:scheduler|webhook-manager|controller-manager)\b",
    b"namespacequeues": rb"\bnamespacequeues\b",
    b"_enable": rb"namespace_queue_enable",
    b"scheduler_config": rb"scheduler_config_override",
}
_KIND = re.compile(rb"""kind["']?[ \t]*+:\s*+["']?([A-Z]\w*+|[$<{_])""")
_INSTALLER = re.compile(r"/config/(?:default|crd|manager)|/releases/|/install(?:er)?\b|/deploy/crds?\b")
_KUEUE_RELEASE = re.compile(r"kubernetes-sigs/kueue\b.*?(?:ref=|download/)v?(\d+\.\d+\.\d+)")
_CAPTURES = re.compile(r"(?m)^[^#\n]*manageJobsWithoutQueueName[\"']?:\s*true")
_VOLCANO_VALUES = ("scheduler_config_override", "namespace_queue_enable", "enabled_admissions")


def concerns_queues(content: bytes) -> bool:
    """Whether it names a queue API or key, or a scheduler's image or chart."""
    if b"kueue.x-k8s.io" in content or b"volcano.sh/" in content:
        return True
    hinted = filter(content.__contains__, _SIGNS)
    return any(re.search(_SIGNS[hint], content, re.VERBOSE) for hint in hinted)


def is_values_file(path: str) -> bool:
    """A scheduler's values need not mention it, but their path usually does."""
    return "values" in path.rpartition("/")[2] and any(chart in path for chart in CHARTS)


def kinds_named(content: bytes) -> frozenset[str] | None:
    """Every `kind` in a text, at any depth; `None` if one is a placeholder."""
    names = {name.decode() for name in _KIND.findall(content)}
    return frozenset(names) if all(name[0].isalpha() for name in names) else None


def kinds_at_remote(url: str) -> frozenset[str] | None:
    """A controller's installer defines no queues. Any other address may define anything."""
    return INSTALLATION_KINDS if _INSTALLER.search(url) else None


def kueue_release_at(url: str) -> str | None:
    found = _KUEUE_RELEASE.search(url)
    return found[1] if found else None


def chart_named(name: str) -> str | None:
    """The scheduler whose chart has this name or address."""
    last = name.rstrip("/").rpartition("/")[2]
    return last if last in CHARTS else None


def kinds_in_chart(name: str, values: Data) -> frozenset[str] | None:
    """What a chart that is not at hand may define, judging by its name and the values it is given."""
    if chart_named(name):
        return INSTALLATION_KINDS
    return None if re.search(r"(?i)k?ueue|volcano", f"{name} {values}") else frozenset()


def chart_of_values(values: Data, path: str) -> str | None:
    """The scheduler whose chart these values are for."""
    if kinds.KUEUE in text_at(values, "managerConfig", "controllerManagerConfigYaml"):
        return "kueue"
    if "kueue" in path and value_at(values, "controllerManager", "featureGates"):
        return "kueue"
    custom = map_at(values, "custom")
    if any(key in custom for key in _VOLCANO_VALUES) or "vc-" in text_at(
        values, "basic", "scheduler_image_name"
    ):
        return "volcano"
    return None


def further_kinds(documents: Iterable[Document], *, complete: bool) -> frozenset[str]:
    """The kinds that matter even where they do not mention queues, given the documents that do."""
    wanted = set(SUPPORTING_KINDS | WORKLOAD_KINDS if complete else SUPPORTING_KINDS)
    for document in documents:
        kind = document.data["kind"]
        if kind == "NamespaceQueue":
            wanted |= ACCESS_KINDS
        elif kind in _MAY_CAPTURE and _captures_unlabelled(kind, document.data):
            wanted |= WORKLOAD_KINDS
    return frozenset(wanted)


_MAY_CAPTURE = INSTALLATION_KINDS | {"LocalQueue", "Kueue", "DataScienceCluster"}


def _captures_unlabelled(kind: str, data: Data) -> bool:
    if kind == "LocalQueue":
        return text_at(data, "metadata", "name") == "default"
    if kind == "Kueue":
        return text_at(data, "spec", "config", "workloadManagement", "labelPolicy") == "None"
    if kind == "DataScienceCluster":
        return text_at(data, "spec", "components", "kueue", "managementState") in ("Managed", "Unmanaged")
    settings = [*map_at(data, "data").values(), *map_at(data, "values", "managerConfig").values()]
    return data.get("manageJobsWithoutQueueName") is True or any(
        _CAPTURES.search(text) for text in settings if type(text) is str
    )
