"""Volcano's objects in one cluster."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from qlint.core import kinds
from qlint.core.fields import text_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Outcome
from qlint.graph import Edge
from qlint.kube.nodes import Node, parse_node
from qlint.store.objects import Store
from qlint.volcano.gang import Gang
from qlint.volcano.installation import Installation
from qlint.volcano.names import DEFAULT, parent_queue
from qlint.volcano.queues import Queue, built_in_queues, parse_queue
from qlint.volcano.workloads.collect import Workloads

QUEUE_KINDS = (kinds.QUEUE, kinds.NAMESPACE_QUEUE)


class Command(Struct, frozen=True, eq=False):
    """It opens or closes a Queue."""

    manifest: Manifest
    queue: Ref
    closes: bool


class Model(Struct, frozen=True, kw_only=True):
    store: Store
    installation: Installation
    built_in: tuple[Queue, Queue]
    queues: Mapping[Ref, Queue]
    """Those that pass the checks on a single object. Others may still get them refused."""
    commands: Sequence[Command]
    gangs: Sequence[Gang]
    strays: Sequence[Outcome]
    members: Mapping[Ref, Sequence[Manifest]]
    nodes: Sequence[Node]

    @property
    def is_used(self) -> bool:
        return bool(self.queues or self.gangs or self.strays)

    def edges(self) -> Iterator[Edge]:
        for ref, queue in self.queues.items():
            if queue.parent:
                yield Edge(ref, queue.parent, "parent")
            for namespace in sorted(queue.allowed - {"*"}):
                yield Edge(ref, Ref(kinds.NAMESPACE, namespace), "allows")
        for refused in self.store.refusals:
            if refused.ref.kind in QUEUE_KINDS and refused.ref not in self.queues:
                yield Edge(refused.ref, parent_queue(text_at(refused.spec, "parent"), refused.ref), "parent")
        for gang in self.gangs:
            yield Edge(gang.manifest.ref, gang.queue.ref, "queue")
        for group, owners in self.members.items():
            yield from (Edge(owner.ref, group, "group") for owner in owners)


def build_model(store: Store, installation: Installation) -> Model:
    root, default = built_in_queues(gated="scheduler" not in installation.ungated)
    queues = {
        manifest.ref: parse_queue(manifest, default.allowed if manifest.ref == DEFAULT else frozenset())
        for kind in QUEUE_KINDS
        for manifest in store.of_kind(kind)
    }
    workloads = Workloads(store, installation)
    nodes = map(parse_node, store.of_kind(kinds.NODE)) if queues or workloads.gangs else ()
    return Model(
        store=store,
        installation=installation,
        built_in=(root, default),
        queues=queues,
        commands=list(_commands(store)),
        gangs=sorted(workloads.gangs, key=lambda gang: gang.manifest.order),
        strays=workloads.strays,
        members=workloads.members,
        # A Node that is only a stub with labels says nothing about room.
        nodes=[node for node in nodes if node.allocatable],
    )


def _commands(store: Store) -> Iterator[Command]:
    for manifest in store.of_kind(kinds.VOLCANO_COMMAND):
        action, data = text_at(manifest.data, "action"), manifest.data
        if action in ("CloseQueue", "OpenQueue") and text_at(data, "target", "kind") == "Queue":
            yield Command(manifest, Ref(kinds.QUEUE, text_at(data, "target", "name")), action == "CloseQueue")
