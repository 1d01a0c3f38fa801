"""The webhooks' checks of a new queue against the queues that are stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from qlint.core.manifests import Manifest, Ref
from qlint.core.unknown import Count, Unknown
from qlint.volcano.amounts import exceeds, is_compared
from qlint.volcano.causes import (
    CapabilityAboveAncestor,
    ChildrenExceedParent,
    Fault,
    NamespaceNotAllowed,
    ParentInUse,
    QueueInvalid,
    TooDeep,
)
from qlint.volcano.checks.queues import amount_faults, hierarchy_of
from qlint.volcano.components import Program
from qlint.volcano.installation import Installation
from qlint.volcano.names import HIERARCHY_ANNOTATION, ROOT
from qlint.volcano.queues import PARENT, Bound, Queue, bound_path
from qlint.volcano.tree import Inherited, QueueTree, Shares


class _Standing(NamedTuple):
    depth: int
    capped_by: Mapping[str, Queue]
    """For each resource, the nearest Queue below `root` with a capability above 0."""


class QueueAdmission:
    def __init__(self, tree: QueueTree, installation: Installation) -> None:
        self.users: dict[Ref, Manifest] = {}
        """A workload that each queue holds. It keeps a first NamespaceQueue child out."""
        self.runners: dict[Ref, Manifest] = {}
        """A workload with Pods placed in each queue. It keeps a first child Queue out."""
        self.outgrown: list[Ref] = []
        """The queues that got a child although they hold a workload."""
        self._tree = tree
        self._installation = installation
        self._standings = Inherited(tree, _standing)
        self._queue_shares: dict[Ref, Shares] = defaultdict(Shares)
        self._overflows: dict[tuple[Ref, Bound, str], ChildrenExceedParent] = {}
        self._local_depths: dict[Ref, int] = {}
        """Of the NamespaceQueues whose chain reaches a cluster Queue."""
        self._hierarchy_holders: dict[str, Manifest] = {}
        """For each inner path of the `drf` hierarchy, a Queue below it."""

    def needs_parent(self, queue: Queue) -> bool:
        """Whether it is refused for as long as its parent is absent."""
        if not queue.is_local:
            return queue.parent is not None
        attaches = queue.parent is not None and queue.parent.kind != queue.ref.kind
        return attaches and self._installation.runs("/namespacequeues/validate", queue.ref.namespace)

    def faults(self, queue: Queue) -> Iterator[Fault]:
        webhook = "/namespacequeues/validate" if queue.is_local else "/queues/validate"
        if not queue.is_local and self._tree.declared_ring(queue.ref):
            yield self._tree.cycle(queue)
        elif self._installation.runs(webhook, queue.ref.namespace):
            yield from (fault for fault in amount_faults(queue) if isinstance(fault, Unknown))
            parent = self._tree.queues.get(queue.parent) if queue.parent else None
            yield from (
                self._local_faults(queue, parent) if queue.is_local else self._cluster_faults(queue, parent)
            )

    def store(self, queue: Queue) -> None:
        if queue.ref in self._tree.queues:
            self._standings.forget()
        self._tree.add(queue)
        if queue.parent and queue.parent in self.users:
            self.outgrown.append(queue.parent)
        if queue.is_local:
            self._anchor(queue)
        elif queue.parent:
            self._queue_shares[queue.parent].add(queue)
            path = hierarchy_of(queue.manifest)
            while path := path.rpartition("/")[0]:
                self._hierarchy_holders[path] = queue.manifest

    def _cluster_faults(self, queue: Queue, parent: Queue | None) -> Iterator[Fault]:
        path = hierarchy_of(queue.manifest)
        if holder := self._hierarchy_holders.get(path):
            detail = f"its hierarchy {path} lies above {hierarchy_of(holder)}, that of {holder.ref.title}"
            at = ("metadata", "annotations", HIERARCHY_ANNOTATION)
            yield QueueInvalid(subject=queue.manifest, path=at, detail=detail)
        if queue.ref in self._tree.queues and queue.ref != ROOT:
            yield from self._update_faults(queue)
        if parent is None or parent.ref == ROOT:
            return
        above = self._standings.of(parent)
        yield from depth_faults(
            self._tree, queue, above.depth + 1, self._installation.queue_depth, "admission"
        )
        if (runner := self.runners.get(parent.ref)) and not self._tree.children(parent.ref):
            yield ParentInUse(subject=queue.manifest, path=PARENT, parent=parent, user=runner)
        yield from capability_faults(queue, above.capped_by)
        for excess in self._queue_shares[parent.ref].plus(queue).excesses(parent, unset=0):
            if isinstance(excess, Unknown):
                yield excess
            elif is_compared(excess[1]):
                yield self._overflow(queue, parent, *excess)
                break

    def _overflow(self, queue: Queue, parent: Queue, bound: Bound, resource: str) -> ChildrenExceedParent:
        """Children that one limit keeps out share the cause of the first."""
        cause = ChildrenExceedParent(
            subject=queue.manifest,
            path=bound_path(bound, resource),
            parent=parent,
            bound=bound,
            resource=resource,
            queues_only=True,
        )
        return self._overflows.setdefault((parent.ref, bound, resource), cause)

    def _update_faults(self, queue: Queue) -> Iterator[Fault]:
        """`default` exists from the start, so it may have children by the time it is declared."""
        capped_by = _standing(queue, None).capped_by
        for child in self._tree.children(queue.ref):
            if child.is_local:
                yield from namespace_faults(child, queue)
            else:
                yield from capability_faults(child, capped_by)

    def _local_faults(self, queue: Queue, parent: Queue | None) -> Iterator[Fault]:
        if self._tree.unstored_of_ring(queue) == 1:
            yield self._tree.cycle(queue)
            return
        if parent and not parent.is_local:
            yield from namespace_faults(queue, parent)
        if (depth := self._local_depth(queue)) is not None:
            yield from self._subtree_depth_faults(queue, depth)
        if parent and (user := self.users.get(parent.ref)) and not self._tree.children(parent.ref):
            yield ParentInUse(subject=queue.manifest, path=PARENT, parent=parent, user=user)

    def _subtree_depth_faults(self, queue: Queue, depth: int) -> Iterator[Fault]:
        """The stored queues that wait for this one count too."""
        limit, below = self._installation.admission_depth, list(self._tree.downwards(queue))
        lowest = list(self._tree.upwards(below[-1][0])) if below else []
        yield from depth_faults(self._tree, queue, depth + len(below), limit, "admission", lowest[::-1])

    def _local_depth(self, queue: Queue) -> int | None:
        assert queue.parent is not None
        above = self._local_depths.get(queue.parent) if queue.parent.kind == queue.ref.kind else 0
        return None if above is None else above + 1

    def _anchor(self, queue: Queue) -> None:
        if (top := self._local_depth(queue)) is not None:
            for depth, level in enumerate(([queue], *self._tree.downwards(queue)), top):
                self._local_depths |= {member.ref: depth for member in level}


def _standing(queue: Queue, above: _Standing | None) -> _Standing:
    if queue.ref == ROOT:
        return _Standing(0, {})
    depth, capped_by = above or (0, {})
    own = {name: queue for name, amount in queue.capability.items() if amount != 0 and is_compared(name)}
    return _Standing(depth + 1, {**capped_by, **own} if own else capped_by)


def namespace_faults(queue: Queue, parent: Queue) -> Iterator[Fault]:
    allowed = parent.allows(queue.ref.namespace)
    if isinstance(allowed, Unknown):
        yield Unknown(
            f"{parent.ref.title} may not allow the namespace of {queue.ref.title}: {allowed.reason}"
        )
    elif not allowed:
        yield NamespaceNotAllowed(subject=queue.manifest, path=PARENT, parent=parent)


def capability_faults(queue: Queue, capped_by: Mapping[str, Queue]) -> Iterator[Fault]:
    for resource, amount in queue.capability.items():
        if ancestor := capped_by.get(resource):
            above = exceeds(amount, ancestor.capability[resource])
            if isinstance(above, Unknown):
                yield above
            elif above:
                path = bound_path("capability", resource)
                yield CapabilityAboveAncestor(
                    subject=queue.manifest, path=path, queue=queue, ancestor=ancestor, resource=resource
                )


def depth_faults(
    tree: QueueTree,
    queue: Queue,
    depth: int,
    limit: Count,
    program: Program,
    below: list[Queue] | None = None,
) -> Iterator[Fault]:
    if isinstance(limit, Unknown):
        yield from [limit] if depth > 1 else []
    elif depth > limit:
        parent = tree.queues.get(queue.parent) if queue.parent else None
        above = [
            link for link in tree.upwards(parent) if link.is_local == queue.is_local and link.ref != ROOT
        ]
        chain = (*reversed(above), queue, *(below or ()))
        yield TooDeep(subject=queue.manifest, path=PARENT, chain=chain, limit=limit, program=program)
