"""A gang of a given size, as a Volcano Job, a PodGroup with its Pods, or one Pod."""

from qlint.core.documents import Data
from tools.generators.dice import Dice
from tools.generators.volcano.amounts import Amounts, spelt
from tools.generators.volcano.trees import NAMESPACES, Forest, Queue
from tools.manifests import GPU, VOLCANO_API, VOLCANO_BATCH_API, VOLCANO_GROUP_NAME, make


def gang(forest: Forest, name: str, queue: Queue, total: Amounts, *, plain: bool) -> list[Data]:
    """`plain` keeps to one rigid Job that names its queue rightly."""
    dice = forest.dice
    namespace = queue.namespace or dice.choice(NAMESPACES)
    if not plain and dice.chance(forest.faults):
        namespace = dice.choice(NAMESPACES)
    prefixed = queue.namespace and (plain or not dice.chance(forest.faults))
    reference = f"namespace/{queue.name}" if prefixed else queue.name
    count = dice.randint(1, min(3, max(total.values())))
    each = {resource: steps // count for resource, steps in total.items()}
    lead = {resource: steps - each[resource] * (count - 1) for resource, steps in total.items()}
    style = "Job" if plain else dice.choice(["Job"] * 5 + ["PodGroup", "Pod"])
    spec: Data = {"queue": reference}
    if style == "Pod":
        return [_pod(dice, name, namespace, {"scheduling.volcano.sh/queue-name": reference}, total)]
    if style == "PodGroup":
        spec["minMember"] = count
        if dice.chance(0.6):
            spec["minResources"] = spelt(dice, total)
        joins = {VOLCANO_GROUP_NAME: name}
        pods = [
            _pod(dice, f"{name}-{index}", namespace, joins, each if index else lead) for index in range(count)
        ]
        return [make(VOLCANO_API, "PodGroup", name, spec, namespace=namespace), *pods]
    roles = [("worker", count, each)] if lead == each else [("lead", 1, lead), ("worker", count - 1, each)]
    spare = dice.randint(1, 2) if not plain and lead == each and dice.chance(0.25) else 0
    if spare or dice.chance(0.6):
        spec["minAvailable"] = count
    spec["tasks"] = [
        {"name": role, "replicas": replicas + spare, "template": {"spec": _pod_spec(dice, amounts)}}
        for role, replicas, amounts in roles
    ]
    return [make(VOLCANO_BATCH_API, "Job", name, spec, namespace=namespace)]


def _pod(dice: Dice, name: str, namespace: str, annotations: Data, amounts: Amounts) -> Data:
    spec = {"schedulerName": "volcano", **_pod_spec(dice, amounts)}
    return make("v1", "Pod", name, spec, namespace=namespace, annotations=annotations)


def _pod_spec(dice: Dice, amounts: Amounts) -> Data:
    requests = spelt(dice, {resource: steps for resource, steps in amounts.items() if steps})
    resources = {"requests": requests} | ({"limits": {GPU: requests[GPU]}} if GPU in requests else {})
    if dice.chance(0.12):
        resources = {"limits": requests}
    container = {"name": "main", "image": "example/trainer:1", "resources": resources}
    return {"restartPolicy": "Never", "containers": [container]}
