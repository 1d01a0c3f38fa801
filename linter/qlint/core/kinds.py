"""The kinds that several steps must tell apart. Kueue's job kinds are with their adapters."""

from typing import NamedTuple


class Kind(NamedTuple):
    group: str
    name: str


KUEUE = "kueue.x-k8s.io"
VOLCANO = "scheduling.volcano.sh"
VOLCANO_BATCH = "batch.volcano.sh"
SCHEDULING = "scheduling.k8s.io"
RBAC = "rbac.authorization.k8s.io"

NAMESPACE = Kind("", "Namespace")
NODE = Kind("", "Node")
CONFIG_MAP = Kind("", "ConfigMap")
LIMIT_RANGE = Kind("", "LimitRange")
RESOURCE_QUOTA = Kind("", "ResourceQuota")
RUNTIME_CLASS = Kind("node.k8s.io", "RuntimeClass")
PRIORITY_CLASS = Kind(SCHEDULING, "PriorityClass")
ROLE = Kind(RBAC, "Role")
CLUSTER_ROLE = Kind(RBAC, "ClusterRole")
ROLE_BINDING = Kind(RBAC, "RoleBinding")
CLUSTER_ROLE_BINDING = Kind(RBAC, "ClusterRoleBinding")

POD = Kind("", "Pod")
JOB = Kind("batch", "Job")
CRON_JOB = Kind("batch", "CronJob")
DEPLOYMENT = Kind("apps", "Deployment")
REPLICA_SET = Kind("apps", "ReplicaSet")
STATEFUL_SET = Kind("apps", "StatefulSet")
DAEMON_SET = Kind("apps", "DaemonSet")
RAY_CLUSTER = Kind("ray.io", "RayCluster")
RAY_JOB = Kind("ray.io", "RayJob")
RAY_SERVICE = Kind("ray.io", "RayService")
TRAINING_RUNTIME = Kind("trainer.kubeflow.org", "TrainingRuntime")
CLUSTER_TRAINING_RUNTIME = Kind("trainer.kubeflow.org", "ClusterTrainingRuntime")

CLUSTER_QUEUE = Kind(KUEUE, "ClusterQueue")
LOCAL_QUEUE = Kind(KUEUE, "LocalQueue")
COHORT = Kind(KUEUE, "Cohort")
RESOURCE_FLAVOR = Kind(KUEUE, "ResourceFlavor")
TOPOLOGY = Kind(KUEUE, "Topology")
ADMISSION_CHECK = Kind(KUEUE, "AdmissionCheck")
WORKLOAD_PRIORITY_CLASS = Kind(KUEUE, "WorkloadPriorityClass")
PROVISIONING_REQUEST_CONFIG = Kind(KUEUE, "ProvisioningRequestConfig")
MULTIKUEUE_CONFIG = Kind(KUEUE, "MultiKueueConfig")
MULTIKUEUE_CLUSTER = Kind(KUEUE, "MultiKueueCluster")
KUEUE_WORKLOAD = Kind(KUEUE, "Workload")
KUEUE_CONFIGURATION = Kind("config.kueue.x-k8s.io", "Configuration")
OPENSHIFT_KUEUE = Kind("kueue.openshift.io", "Kueue")
DATA_SCIENCE_CLUSTER = Kind("datasciencecluster.opendatahub.io", "DataScienceCluster")

QUEUE = Kind(VOLCANO, "Queue")
NAMESPACE_QUEUE = Kind(VOLCANO, "NamespaceQueue")
VOLCANO_POD_GROUP = Kind(VOLCANO, "PodGroup")
VOLCANO_JOB = Kind(VOLCANO_BATCH, "Job")
VOLCANO_CRON_JOB = Kind(VOLCANO_BATCH, "CronJob")
VOLCANO_COMMAND = Kind("bus.volcano.sh", "Command")

POD_GROUP = Kind(SCHEDULING, "PodGroup")
COMPOSITE_POD_GROUP = Kind(SCHEDULING, "CompositePodGroup")
GANG_WORKLOAD = Kind(SCHEDULING, "Workload")
GANG_KINDS = (GANG_WORKLOAD, COMPOSITE_POD_GROUP, POD_GROUP)

ALL_QUEUE_KINDS = (CLUSTER_QUEUE, LOCAL_QUEUE, QUEUE, NAMESPACE_QUEUE)
KUEUE_SUPPORT_KINDS = (
    RESOURCE_FLAVOR,
    TOPOLOGY,
    ADMISSION_CHECK,
    WORKLOAD_PRIORITY_CLASS,
    PROVISIONING_REQUEST_CONFIG,
    MULTIKUEUE_CONFIG,
    MULTIKUEUE_CLUSTER,
)

HELM_VALUES = Kind("qlint", "HelmValues")
"""Not a Kubernetes kind. The reader wraps a chart's values as `{"chart", "version", "values"}`."""

_CLUSTER_SCOPED = frozenset(
    {
        NAMESPACE,
        NODE,
        RUNTIME_CLASS,
        PRIORITY_CLASS,
        CLUSTER_ROLE,
        CLUSTER_ROLE_BINDING,
        CLUSTER_TRAINING_RUNTIME,
        CLUSTER_QUEUE,
        COHORT,
        *KUEUE_SUPPORT_KINDS,
        KUEUE_CONFIGURATION,
        OPENSHIFT_KUEUE,
        DATA_SCIENCE_CLUSTER,
        QUEUE,
        HELM_VALUES,
    }
)


def is_cluster_scoped(kind: Kind) -> bool:
    return kind in _CLUSTER_SCOPED
