"""Small manifests from which the examples on admission are put together."""

_API = "apiVersion: kueue.x-k8s.io/v1beta2"


def documents(*texts: str) -> str:
    return "---\n".join(texts)


def _lines(indent: int, *lines: str) -> str:
    return "".join(f"{' ' * indent}{line}\n" for line in lines if line)


def kueue_object(kind: str, name: str, *spec: str) -> str:
    body = f"spec:\n{_lines(2, *spec)}" if spec else ""
    return f"{_API}\nkind: {kind}\nmetadata: {{name: {name}}}\n{body}"


def flavor(name: str = "standard", *spec: str) -> str:
    return kueue_object("ResourceFlavor", name, *spec)


def group(flavors: dict[str, dict[str, int | str]]) -> tuple[str, ...]:
    """The lines of a resource group, from each flavor's quotas."""
    covered = ", ".join(next(iter(flavors.values())))
    lines = [f"  - coveredResources: [{covered}]", "    flavors:"]
    for name, quotas in flavors.items():
        entries = ", ".join(f"{{name: {key}, nominalQuota: {quota}}}" for key, quota in quotas.items())
        lines += [f"      - name: {name}", f"        resources: [{entries}]"]
    return tuple(lines)


_STANDARD = group({"standard": {"cpu": 8}})


def cluster_queue(*spec: str, groups: tuple[str, ...] = _STANDARD, selector: str = "{}") -> str:
    selects = f"namespaceSelector: {selector}" if selector else ""
    return kueue_object("ClusterQueue", "research", selects, *spec, "resourceGroups:", *groups)


def local_queue(target: str = "research") -> str:
    return kueue_object("LocalQueue", "main", f"clusterQueue: {target}")


def job(requests: str = "cpu: 1", *pod: str, pods: int = 1, queue: str = "main", annotation: str = "") -> str:
    resources = f", resources: {{limits: {{{requests}}}}}" if requests else ""
    return (
        "apiVersion: batch/v1\nkind: Job\nmetadata:\n"
        + _lines(2, "name: train", f"labels: {{kueue.x-k8s.io/queue-name: {queue}}}")
        + "spec:\n"
        + _lines(2, f"parallelism: {pods}" if pods > 1 else "", "template:")
        + _lines(4, annotation and f"metadata: {{annotations: {{{annotation}}}}}", "spec:")
        + _lines(6, "restartPolicy: Never", *pod, f"containers: [{{name: main, image: app{resources}}}]")
    )


def workload(**pod_sets: tuple[str, str]) -> str:
    """Each pod set by name, with its requests and its node selector."""
    items = (
        f"""    - name: {name}
      template:
        spec:
          nodeSelector: {{{selector}}}
          containers: [{{name: main, image: app, resources: {{requests: {{{requests}}}}}}}]
"""
        for name, (requests, selector) in pod_sets.items()
    )
    return kueue_object("Workload", "train", "queueName: main", "podSets:") + "".join(items)


def node(name: str, cpu: int, taint: str = "") -> str:
    taints = f"spec: {{taints: [{taint}]}}\n" if taint else ""
    return f"""apiVersion: v1
kind: Node
metadata: {{name: {name}, labels: {{pool: batch, kubernetes.io/hostname: {name}}}}}
{taints}status:
  allocatable: {{cpu: {cpu}, pods: 110}}
  conditions: [{{type: Ready, status: "True"}}]
"""


QUEUES = documents(flavor(), cluster_queue(), local_queue())
TOPOLOGY = kueue_object("Topology", "hosts", "levels: [{nodeLabel: kubernetes.io/hostname}]")
TOPOLOGY_FLAVOR = flavor("standard", "nodeLabels: {pool: batch}", "topologyName: hosts")
