"""Nodes, and which pods they can hold."""

from msgspec import Struct

from qlint.core.fields import map_at, maps_at, value_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Answer, Count, Unknown, all_of, any_of, smaller
from qlint.kube.pods import PodTemplate
from qlint.kube.quantities import ONE, Resources, parse_resources
from qlint.kube.selectors import Labels, NodeTerm, matches
from qlint.kube.taints import Taint, all_tolerated, parse_taints


class Node(Struct, frozen=True, eq=False):
    manifest: Manifest
    labels: Labels
    taints: tuple[Taint, ...]
    allocatable: Resources
    ready: bool | None
    """`None` where its status does not say."""
    cordoned: bool

    @property
    def name(self) -> str:
        return self.manifest.ref.name

    def is_selected_by(self, template: PodTemplate) -> Answer:
        terms = template.node_terms
        by_affinity = terms is None or any_of(self._meets(term) for term in terms)
        return all_of((matches(template.node_selector, self.labels), by_affinity))

    def accepts(self, template: PodTemplate) -> Answer:
        """By labels and taints, whatever the pod's size."""
        return all_of((self.is_selected_by(template), all_tolerated(self.taints, template.tolerations)))

    def _meets(self, term: NodeTerm) -> Answer:
        if not term.expressions and not term.fields:
            return False
        by_name = matches(term.fields, {"metadata.name": self.name})
        return all_of((matches(term.expressions, self.labels), by_name))


def parse_node(manifest: Manifest) -> Node:
    status = map_at(manifest.data, "status")
    readiness = [item.get("status") for item in maps_at(status, "conditions") if item.get("type") == "Ready"]
    return Node(
        manifest,
        manifest.labels,
        parse_taints(maps_at(manifest.spec, "taints"), ("spec", "taints")),
        parse_resources(map_at(status, "allocatable") or map_at(status, "capacity")),
        readiness[0] == "True" if readiness else None,
        value_at(manifest.spec, "unschedulable") is True,
    )


def pods_that_fit(free: Resources, requests: Resources) -> Count | None:
    """How many such pods `free` holds, its `pods` entry included. `None` is any number."""
    fitting: Count | None = None
    asked = {**requests, "pods": ONE} if "pods" in free else requests
    for resource, amount in asked.items():
        room = free.get(resource, 0)
        if isinstance(amount, Unknown) or isinstance(room, Unknown):
            pods = amount + room
        elif amount > 0:
            pods = max(room // amount, 0)
        else:
            continue
        if pods == 0:
            return 0
        fitting = pods if fitting is None else smaller(fitting, pods)
    return fitting
