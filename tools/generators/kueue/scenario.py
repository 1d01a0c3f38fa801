"""One case's objects, and the random parts that all families share."""

from typing import Any

from qlint.core.documents import Data
from tools.generators.dice import Dice
from tools.generators.kueue.jobs import PodSet, job
from tools.generators.kueue.quota import Holder, ResourceGroup
from tools.manifests import GPU, KUEUE_API, make, present


class Scenario:
    def __init__(self, dice: Dice, tag: str) -> None:
        self.dice = dice
        self.tag = tag
        """Ends every cluster-wide name."""
        self.objects: list[Data] = []
        self.flavors: dict[str, Data] = {}
        self._namespace = f"ns-{tag}"

    def add_flavor(self, spec: Data, prefix: str = "") -> str:
        name = f"{prefix or f'f{len(self.flavors)}'}-{self.tag}"
        self.flavors[name] = spec
        self.objects.append(make(KUEUE_API, "ResourceFlavor", name, spec))
        return name

    def add_cohorts(self, shape: str, groups: list[ResourceGroup], limits: float) -> list[Holder]:
        """`shape` is `none`, `implicit` (named but never declared), `flat` or `tree`."""
        dice = self.dice
        cohorts = [] if shape == "none" else [Holder(f"org-{self.tag}", None)]
        for index in range(dice.randint(1, 3) * (shape == "tree")):
            cohorts.append(Holder(f"dept{index}-{self.tag}", dice.choice(cohorts)))
        for cohort in [] if shape == "implicit" else cohorts:
            if shape == "flat" or dice.chance(0.55):
                self.fill(cohort, groups, [0, 0, 2, 4], limits * 1.5)
            spec = present(
                parentName=cohort.parent and cohort.parent.name, resourceGroups=cohort.resource_groups()
            )
            self.objects.append(make(KUEUE_API, "Cohort", cohort.name, spec))
        return cohorts

    def queues_under(self, cohorts: list[Holder]) -> list[Holder]:
        if not cohorts:
            return [Holder(f"cq0-{self.tag}", None)]
        count = self.dice.choice([2, 2, 3])
        return [Holder(f"cq{index}-{self.tag}", self.dice.choice(cohorts)) for index in range(count)]

    def fill(self, holder: Holder, groups: list[ResourceGroup], sizes: list[int], limits: float) -> None:
        """`limits` is the chance of each borrowing or lending limit."""
        dice = self.dice
        for resources, flavors in groups:
            chosen = dice.sample(flavors, max(1, len(flavors) - dice.chance(0.3)))
            holder.groups.append((resources, chosen))
            for key in ((flavor, resource) for flavor in chosen for resource in resources):
                quota = holder.quota[key] = {"nominalQuota": dice.choice(sizes)}
                if holder.parent and dice.chance(limits):
                    quota["borrowingLimit"] = dice.randint(0, 6)
                if holder.parent and dice.chance(limits):
                    quota["lendingLimit"] = dice.randint(0, quota["nominalQuota"])

    def add_queue(self, queue: Holder, local: str | None, *, old_api: bool = False, **more: Any) -> None:
        api, cohort_key = ("kueue.x-k8s.io/v1beta1", "cohort") if old_api else (KUEUE_API, "cohortName")
        spec = present(**{cohort_key: queue.parent and queue.parent.name})
        spec |= {"namespaceSelector": {}, **present(**more), "resourceGroups": queue.resource_groups()}
        self.objects.append(make(api, "ClusterQueue", queue.name, spec))
        if local:
            self.objects.append(
                make(api, "LocalQueue", local, {"clusterQueue": queue.name}, namespace=self._namespace)
            )

    def add_job(self, kind: str, index: int, pod_sets: list[PodSet], queue: str, **metadata: Any) -> None:
        self.objects.append(job(kind, f"w{index}", pod_sets, queue, namespace=self._namespace, **metadata))

    def fungibility(self, probability: float) -> Data:
        dice = self.dice
        if not dice.chance(probability):
            return {}
        borrow, preempt = (dice.choice(["MayStopSearch", "TryNextFlavor", "TryNextFlavor"]) for _ in range(2))
        preference = dice.choice([None, "BorrowingOverPreemption", "PreemptionOverBorrowing"])
        allowed = borrow == preempt == "TryNextFlavor"
        return present(
            whenCanBorrow=borrow, whenCanPreempt=preempt, preference=preference if allowed else None
        )

    def quantity(self, resource: str, total: float, count: int = 1) -> str | int:
        """One pod's share of `total`, rounded down, in one of several spellings."""
        if resource == GPU:
            return int(total // count)
        if resource == "memory":
            mebi = max(1, int(total * 1024 // count))
            return f"{mebi / 1024:g}Gi" if mebi % 512 == 0 and self.dice.chance(0.8) else f"{mebi}Mi"
        milli = max(1, int(total * 1000 // count))
        return f"{milli / 1000:g}" if milli % 250 == 0 and self.dice.chance(0.8) else f"{milli}m"
