"""Where the pods of admitted workloads go."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from qlint.core.unknown import Count
from qlint.kueue.queues import ClusterQueue, Flavor
from qlint.kueue.workload import PodSet, Workload
from qlint.plugin import Analysis


class Placed(Struct, frozen=True):
    """A pod set that has pods and quota."""

    workload: Workload
    position: int
    pods: Count
    queue: ClusterQueue
    assigned: Mapping[str, str]
    """The flavor of each resource."""

    @property
    def pod_set(self) -> PodSet:
        return self.workload.pod_sets[self.position]

    @property
    def title(self) -> str:
        return pods_title(self.workload, self.pod_set)

    def flavors(self, analysis: Analysis) -> list[Flavor]:
        stored = analysis.kueue.model.flavors
        return [stored[name] for name in dict.fromkeys(self.assigned.values()) if name in stored]


def placed_pod_sets(analysis: Analysis) -> Iterator[Placed]:
    for workload, admission in analysis.kueue.admissions.items():
        for position, (pods, assigned) in enumerate(zip(admission.counts, admission.flavors, strict=True)):
            if pods != 0:
                yield Placed(workload, position, pods, admission.queue, assigned)


def pods_title(workload: Workload, pod_set: PodSet) -> str:
    owner = workload.owners[0].ref.title
    return f"pod set {pod_set.name} of {owner}" if workload.pod_sets[1:] else owner
