"""Which results of a simulation rest on something that the inputs do not settle."""

from collections.abc import Iterator, Mapping

from msgspec.structs import astuple

from qlint.core import limits
from qlint.core.manifests import Ref
from qlint.core.unknown import Unknown, has_placeholder, unfilled
from qlint.kueue.fitting import Judgement
from qlint.kueue.model import Model
from qlint.kueue.queues import ClusterQueue, QuotaHolder
from qlint.kueue.scheduler.contenders import Contender
from qlint.kueue.scheduler.quota import Member
from qlint.kueue.workload import Workload


class Uncertainty:
    """Unknown priorities, policies and quotas matter only from the moment that workloads contend."""

    def __init__(self, model: Model, members: Mapping[Ref, Member]) -> None:
        self._model = model
        self._members = members
        self._doubts: dict[Member, str] = {}
        """By the root of each tree."""
        self._contended_from: dict[Member, int] = {}
        self._preempting: set[Member] = set()
        self._told: set[tuple[str, str, bool]] = set()
        for member in members.values():
            holder = member.holder
            for unknown in self._unknown_settings(holder) if holder else ():
                self.note_doubt(member.root, unknown.reason)
            if isinstance(holder, ClusterQueue) and {
                holder.preemption.within_queue,
                holder.preemption.reclaim,
            } != {"Never"}:
                self._preempting.add(member.root)

    def note(self, workload: Workload, alone: Judgement, age: int) -> None:
        """Of a workload that is about to be submitted."""
        copies, title = workload.copies, workload.owners[0].ref.title
        # One that the inputs as written block, only with a doubt, takes nothing from the others.
        may_run = alone.verdict == "unknown" and not any(
            one.subject in workload.owners for one in alone.causes
        )
        if may_run or (alone.verdict == "admitted" and alone.queue is None):
            self._unsettle(
                workload, f"{title} may take quota as well: {alone.reason or 'it names no namespace'}", age
            )
        elif alone.verdict != "admitted":
            return
        elif isinstance(copies, Unknown):
            self._unsettle(workload, copies.reason, age + 1)
        elif copies > limits.SIMULATED_COPIES:
            reason = f"{title} makes more Workloads than qlint's limit of {limits.SIMULATED_COPIES}"
            self._unsettle(workload, reason, age + 1)
        elif isinstance(workload.priority, Unknown):
            for root in self._roots(workload, contended=False):
                self.note_doubt(root, workload.priority.reason)

    def note_doubt(self, root: Member, reason: str) -> None:
        self._doubts.setdefault(root, reason)

    def note_contention(self, root: Member, age: int) -> None:
        self._contended_from.setdefault(root, age)

    def about(self, contender: Contender) -> str | None:
        root = contender.member.root
        since = self._contended_from.get(root)
        if since is None or (contender.age < since and root not in self._preempting):
            return None
        return self._doubts.get(root)

    def _unsettle(self, workload: Workload, reason: str, age: int) -> None:
        for root in self._roots(workload, contended=True):
            self.note_doubt(root, reason)
            self.note_contention(root, age)

    def _roots(self, workload: Workload, contended: bool) -> Iterator[Member]:
        """Of the trees that it may reach. Each way is told once, since the first doubt of a tree stands."""
        if (way := (workload.namespace, workload.queue, contended)) in self._told:
            return
        self._told.add(way)
        for local in self._model.queues_for(workload):
            queue = self._model.cluster_queues.get(local.cluster_queue)
            if queue and (member := self._members.get(queue.manifest.ref)):
                yield member.root

    def _unknown_settings(self, holder: QuotaHolder) -> Iterator[Unknown]:
        settings: list[object] = (
            [holder.weight] if self._model.installation.configuration.fair_sharing else []
        )
        if isinstance(holder, ClusterQueue):
            settings += [holder.strategy, *astuple(holder.preemption), *astuple(holder.fungibility)]
        for setting in settings:
            if isinstance(setting, Unknown):
                yield setting
            elif isinstance(setting, str) and has_placeholder(setting):
                yield unfilled(setting)
