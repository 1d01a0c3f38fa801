"""Short manifests for the rules' examples. `more` is further fields of the spec, one a line."""

from collections.abc import Iterable

_SCHEDULING = "scheduling.k8s.io"


def documents(*texts: str) -> str:
    return "---\n".join(texts)


def _lines(lines: Iterable[str], indent: int) -> str:
    return "".join(f"{' ' * indent}{line}\n" for line in lines)


def _object(api_version: str, kind: str, name: str, *spec: str, labels: str = "") -> str:
    metadata = f"name: {name}, labels: {{{labels}}}" if labels else f"name: {name}"
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{{metadata}}}\nspec:\n{_lines(spec, 2)}"


def _policy(field: str, least: int | None) -> str:
    return (
        "schedulingPolicy: {basic: {}}"
        if least is None
        else f"schedulingPolicy: {{gang: {{{field}: {least}}}}}"
    )


def link(template: str) -> str:
    return f"workloadRef: {{workloadName: plan, templateName: {template}}}"


def _place(name: str, parent: str) -> tuple[str, ...]:
    return (link(name), f"parentCompositePodGroupName: {parent}") if parent else ()


def pod_group(name: str, least: int | None, *more: str, parent: str = "") -> str:
    spec = (_policy("minCount", least), *_place(name, parent), *more)
    return _object(f"{_SCHEDULING}/v1beta1", "PodGroup", name, *spec)


def composite(name: str, least: int | None, *more: str, parent: str = "") -> str:
    spec = (_policy("minGroupCount", least), *(_place(name, parent) or (link(name),)), *more)
    return _object(f"{_SCHEDULING}/v1alpha3", "CompositePodGroup", name, *spec)


def workload(template: str, least: int) -> str:
    entry = f"- {{name: {template}, {_policy('minCount', least)}}}"
    return _object(f"{_SCHEDULING}/v1beta1", "Workload", "plan", "podGroupTemplates:", entry)


def job(name: str, group: str, pods: int, *more: str, pod: Iterable[str] = (), labels: str = "") -> str:
    container = "containers: [{name: main, image: solver, resources: {requests: {cpu: 1}}}]"
    pod_spec = (f"schedulingGroup: {{podGroupName: {group}}}", *pod, "restartPolicy: Never", container)
    spec = (f"parallelism: {pods}", *more, "template:", "  spec:", *(f"    {line}" for line in pod_spec))
    return _object("batch/v1", "Job", name, *spec, labels=labels)


def priority_class(name: str, value: int, *more: str) -> str:
    head = f"apiVersion: {_SCHEDULING}/v1\nkind: PriorityClass\nmetadata: {{name: {name}}}\n"
    return head + _lines((f"value: {value}", *more), 0)


def node(name: str, rack: str, cpus: int) -> str:
    head = f"apiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {{rack: {rack}}}}}\n"
    return f"{head}status: {{allocatable: {{cpu: {cpus}}}}}\n"


def partly_admitted(quota: int, least_parallelism: int) -> str:
    """A gang of four under a Kueue quota."""
    kueue = "kueue.x-k8s.io"
    annotations = f'annotations: {{{kueue}/job-min-parallelism: "{least_parallelism}"}}'
    queued = job("train", "ring", 4, labels=f"{kueue}/queue-name: main")
    return documents(
        f"apiVersion: {kueue}/v1beta2\nkind: ResourceFlavor\nmetadata: {{name: plain}}\n",
        _object(
            f"{kueue}/v1beta2",
            "ClusterQueue",
            "pool",
            "namespaceSelector: {}",
            "resourceGroups:",
            "- coveredResources: [cpu]",
            f"  flavors: [{{name: plain, resources: [{{name: cpu, nominalQuota: {quota}}}]}}]",
        ),
        _object(f"{kueue}/v1beta2", "LocalQueue", "main", "clusterQueue: pool"),
        pod_group("ring", 4),
        queued.replace("name: train,", f"name: train, {annotations},"),
    )
