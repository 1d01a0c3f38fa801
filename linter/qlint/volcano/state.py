"""A cluster's queues as they come to be: applied in input order, and retried until nothing changes."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from qlint.core.manifests import Ref
from qlint.core.outcomes import Outcome
from qlint.graph import Graph
from qlint.volcano.admission import QueueAdmission
from qlint.volcano.causes import weigh
from qlint.volcano.gang import Gang
from qlint.volcano.model import Command, Model
from qlint.volcano.placement import Nodes
from qlint.volcano.queues import Queue
from qlint.volcano.readiness import Readiness
from qlint.volcano.room import Rooms
from qlint.volcano.tree import QueueTree
from qlint.volcano.workloads.collect import phase_of

Applied = Queue | Command | Gang
Submit = Callable[[Gang], Ref | None]
"""Submits a gang. If it is refused for now, returns the queue whose arrival may change that."""


class ClusterState:
    def __init__(self, model: Model, graph: Graph) -> None:
        self.model = model
        self.tree = QueueTree(model, graph)
        self.admission = QueueAdmission(self.tree, model.installation)
        self.readiness = Readiness(self.tree, model.installation)
        self.nodes = Nodes(model)
        asked = (name for gang in model.gangs for members in gang.members for name in members.requests)
        node_total = self.nodes.total if model.nodes and not self.nodes.doubt else None
        self.rooms = Rooms(self.tree, self.readiness, model.installation, node_total, asked)
        self.changes = 0
        """How often a change of the queues may have made room."""
        self._waiting: dict[Ref, list[Applied]] = defaultdict(list)

    def apply(self, objects: Iterable[Applied], submit: Submit | None = None) -> None:
        """An object is tried again only once what it lacked has come, so a long chain stays linear."""
        serial = count()
        due = [(0, each.manifest.order, next(serial), each) for each in objects]
        heapq.heapify(due)
        while due:
            sweep, order, _, current = heapq.heappop(due)
            if isinstance(current, Gang):
                lacking = submit(current) if submit else None
            elif isinstance(current, Command):
                lacking = self._obey(current)
            else:
                lacking = self._create(current)
            if lacking:
                self._waiting[lacking].append(current)
            elif isinstance(current, Queue) and self.tree.queues.get(current.ref) is current:
                for woken in self._waiting.pop(current.ref, ()):
                    later = woken.manifest.order
                    heapq.heappush(due, (sweep + (later < order), later, next(serial), woken))

    def apply_existing(self) -> list[Queue | Command]:
        """Store what is in the cluster already, with its live PodGroups. Returns the other queues."""
        model = self.model
        updated = {later for earlier, later in model.store.replaced if earlier.context}
        objects: list[Queue | Command] = [*model.queues.values(), *model.commands]
        existing = {each for each in objects if each.manifest.context or each.manifest in updated}
        self.apply(each for each in objects if each in existing)
        for gang in model.gangs:
            if gang.manifest.context:
                self.admission.users.setdefault(gang.queue.ref, gang.manifest)
                if phase_of(gang.manifest) != "Inqueue":
                    self.admission.runners.setdefault(gang.queue.ref, gang.manifest)
        return [each for each in objects if each not in existing]

    def finish(self) -> None:
        """Give each queue that still waits for its parent the cause at the top of its chain."""
        tree = self.tree
        stranded = {
            each.ref: each
            for waiting in self._waiting.values()
            for each in waiting
            if isinstance(each, Queue)
        }
        for queue in sorted(stranded.values(), key=lambda each: each.manifest.order):
            chain = []
            link: Queue | None = queue
            while link and link.ref not in tree.refused:
                if tree.declared_ring(link.ref):
                    tree.refused[link.ref] = (tree.cycle(link),)
                    break
                chain.append(link)
                link = stranded.get(link.parent) if link.parent else None
            for link in reversed(chain):
                tree.refused[link.ref] = tree.refused.get(link.ref) or tree.orphaned(link)
        self._forget()

    def queue_outcomes(self) -> Iterator[Outcome]:
        for ref, queue in self.model.queues.items():
            if self.tree.queues.get(ref) is queue:
                status = self.readiness.of(queue)
                yield status.ruling.outcome(queue.manifest, "ready", "not-ready", status.reason)
            else:
                yield weigh(self.tree.refused[ref]).outcome(queue.manifest, "ready", "rejected")

    def _create(self, queue: Queue) -> Ref | None:
        tree, parent = self.tree, queue.parent
        orphan = parent is not None and parent not in tree.queues and self.admission.needs_parent(queue)
        if orphan and parent and not tree.doubt(parent):
            return parent
        ruling = weigh((*self.admission.faults(queue), *(tree.orphaned(queue) if orphan else ())))
        if ruling.failed:
            tree.refused[queue.ref] = ruling.causes
            # `default` may still be declared with the numbers or namespaces that were lacking.
            return parent if parent and tree.queues.get(parent) in self.model.built_in else None
        tree.refused.pop(queue.ref, None)
        if ruling.doubt:
            tree.doubts[queue.ref] = ruling.faults
        self._store(queue)
        return None

    def _store(self, queue: Queue) -> None:
        """A new leaf that breaks no sum leaves the readiness of all others as it is."""
        tree = self.tree
        is_leaf = queue.ref not in tree.queues and not tree.children(queue.ref)
        self.admission.store(queue)
        parent = tree.parent(queue)
        if is_leaf and not (parent and [*tree.shares[parent.ref].excesses(parent, unset=None)]):
            self.rooms.add_leaf(queue)
        else:
            self._forget()

    def _obey(self, command: Command) -> Ref | None:
        if command.queue not in self.tree.queues:
            return command.queue
        if command.closes:
            self.tree.closed[command.queue] = command.manifest
        else:
            self.tree.closed.pop(command.queue, None)
        self._forget()
        return None

    def _forget(self) -> None:
        self.changes += 1
        self.readiness.forget()
        self.rooms.forget()
