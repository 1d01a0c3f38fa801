"""Small objects as plain data, and what qlint makes of them."""

import yaml

from qlint.kube.quantities import format_quantity
from tests.support import analyse_text, check_text

K = "kueue.x-k8s.io/"
QUEUED = {K + "queue-name": "main"}


def make(api_version, kind, name, spec=None, *, namespace=None, labels=None, annotations=None, **rest):
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    metadata = {field: value for field, value in metadata.items() if value}
    body = {} if spec is None else {"spec": spec}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body, **rest}


def kueue(kind, name, spec=None, version="v1beta2", **rest):
    return make(K + version, kind, name, spec, **rest)


def group(**flavors):
    """Each flavor's quotas by resource: an amount, or the whole entry."""
    return {
        "coveredResources": list(next(iter(flavors.values()))),
        "flavors": [
            {
                "name": name,
                "resources": [
                    {"name": resource, **(quota if isinstance(quota, dict) else {"nominalQuota": quota})}
                    for resource, quota in quotas.items()
                ],
            }
            for name, quotas in flavors.items()
        ],
    }


def cluster_queue(*groups, name="team", version="v1beta2", **spec):
    groups = list(groups) or [group(standard={"cpu": 100, "memory": "100Gi"})]
    return kueue("ClusterQueue", name, {"namespaceSelector": {}, "resourceGroups": groups, **spec}, version)


def flavor(name="standard", version="v1beta2", **spec):
    return kueue("ResourceFlavor", name, spec or None, version)


def local_queue(name="main", namespace="ml", target="team", annotations=None, **spec):
    spec = {"clusterQueue": target, **spec}
    return kueue("LocalQueue", name, spec, namespace=namespace, annotations=annotations)


def namespace(name="ml", **labels):
    return make("v1", "Namespace", name, labels=labels)


def configuration(*frameworks, version="v1beta2", **settings):
    integrations = {"integrations": {"frameworks": list(frameworks)}} if frameworks else {}
    return {"apiVersion": f"config.{K}{version}", "kind": "Configuration", **integrations, **settings}


def container(name="main", limits=None, **requests):
    resources = {field: value for field, value in (("requests", requests), ("limits", limits)) if value}
    return {"name": name, "image": "app:1", "resources": resources}


def template(*containers, labels=None, annotations=None, **spec):
    metadata = {field: value for field, value in (("labels", labels), ("annotations", annotations)) if value}
    pod = {"restartPolicy": "Never", "containers": list(containers) or [container(cpu=1)], **spec}
    return {"metadata": metadata, "spec": pod} if metadata else {"spec": pod}


def job_of(api_version, kind, spec, *, name="work", namespace="ml", labels=QUEUED, annotations=None):
    return make(api_version, kind, name, spec, namespace=namespace, labels=labels, annotations=annotations)


def job(pods=None, spec=None, **metadata):
    return job_of("batch/v1", "Job", {"template": pods or template(), **(spec or {})}, **metadata)


def pod(pods=None, **metadata):
    return job_of("v1", "Pod", (pods or template())["spec"], **metadata)


def controller(kind="Deployment", replicas=2, pod_labels=None, pod_annotations=None, pods=None, **metadata):
    labels = {"app": "web", **(pod_labels or {})}
    pods = template(labels=labels, annotations=pod_annotations, **{"restartPolicy": "Always", **(pods or {})})
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}, "template": pods}
    return job_of("apps/v1", kind, spec, **metadata)


def replicated(name, pods=None, replicas=1, **job_spec):
    return {
        "name": name,
        "replicas": replicas,
        "template": {"spec": {"template": pods or template(), **job_spec}},
    }


def job_set(*replicated_jobs, spec=None, **metadata):
    spec = {"replicatedJobs": list(replicated_jobs), **(spec or {})}
    return job_of("jobset.x-k8s.io/v1alpha2", "JobSet", spec, **metadata)


def ray_group(name="workers", replicas=2, **more):
    return {"groupName": name, "replicas": replicas, "rayStartParams": {}, "template": template(), **more}


def ray_spec(*groups, head=None, **more):
    head = {"rayStartParams": {}, "template": head or template()}
    return {"headGroupSpec": head, "workerGroupSpecs": list(groups), **more}


def ray_cluster(spec=None, **metadata):
    return job_of("ray.io/v1", "RayCluster", spec or ray_spec(), **metadata)


def ray_job(cluster=None, spec=None, **metadata):
    whole = {"entrypoint": "run", "shutdownAfterJobFinishes": True, "rayClusterSpec": cluster or ray_spec()}
    return job_of("ray.io/v1", "RayJob", whole | (spec or {}), **metadata)


def workload(*pod_sets, name="bare", annotations=None, **spec):
    spec = {"queueName": "main", "podSets": list(pod_sets) or [{"template": template()}], **spec}
    return kueue("Workload", name, spec, namespace="ml", annotations=annotations)


QUEUES = (flavor(), cluster_queue(), local_queue())


class _Plain(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def text_of(objects):
    return yaml.dump_all(objects, Dumper=_Plain, sort_keys=False)


def analyse(*objects, **arguments):
    return analyse_text(text_of(objects), **arguments)


def outcome(*objects, **arguments):
    """Of the last object."""
    return list(analyse(*objects, **arguments).outcomes.values())[-1]


def verdict(*objects, **arguments):
    return outcome(*objects, **arguments).verdict


def pod_sets(*objects, **arguments):
    """Name, count and one pod's requests, for the only Workload."""
    (only,) = analyse(*objects, **arguments).kueue.model.workloads
    return [
        (one.name, one.count, {name: format_quantity(amount, name) for name, amount in one.requests.items()})
        for one in only.pod_sets
    ]


def findings(rule, *objects, **arguments):
    return [one for one in check_text(text_of(objects), **arguments).findings if one.rule == rule]


def finding(rule, *objects, **arguments):
    (only,) = findings(rule, *objects, **arguments)
    return only


def errors(*objects, **arguments):
    report = check_text(text_of(objects), **arguments)
    return [(one.rule, one.field, one.message) for one in report.findings if one.severity == "error"]


def fixes(one):
    return [fix.description for fix in one.fixes]
