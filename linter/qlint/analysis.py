"""One cluster's way through store, model, graph and solvers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause, Ceiling, Outcome, Verdict
from qlint.core.progress import Progress, no_progress
from qlint.gangs import installation as gang_installation
from qlint.gangs import model as gang_model
from qlint.gangs import solver as gang_solver
from qlint.gangs import webhooks as gang_webhooks
from qlint.graph import Graph
from qlint.kueue import installation as kueue_installation
from qlint.kueue import model as kueue_model
from qlint.kueue import solver as kueue_solver
from qlint.kueue import webhooks as kueue_webhooks
from qlint.scheduling import Solution
from qlint.store.apply import apply
from qlint.store.cleared import Cleared
from qlint.volcano import installation as volcano_installation
from qlint.volcano import model as volcano_model
from qlint.volcano import solver as volcano_solver
from qlint.volcano import webhooks as volcano_webhooks

CauseT = TypeVar("CauseT", bound=Cause)

# A workload under several schedulers gets the first of these that any of them gives.
_PRECEDENCE: tuple[Verdict, ...] = (
    "rejected",
    "not-ready",
    "blocked",
    "unknown",
    "waiting",
    "admitted",
    "ready",
    "accepted",
    "unmanaged",
)

Installations = tuple[
    kueue_installation.Installation, volcano_installation.Installation, gang_installation.Installation
]


def _read_installations(cluster: Cluster) -> Installations:
    return (
        kueue_installation.read_installation(cluster),
        volcano_installation.read_installation(cluster),
        gang_installation.read_installation(cluster),
    )


class Analysis:
    """What one cluster does with its objects. Rules read it and never change it."""

    def __init__(
        self,
        cluster: Cluster,
        *,
        simulate: bool = False,
        progress: Progress = no_progress,
        installations: Installations | None = None,
        cleared: Cleared | None = None,
    ) -> None:
        """`installations` are for a part of a cluster, which may lack the controllers' settings."""
        self.installations = kueue, volcano, kubernetes = installations or _read_installations(cluster)
        cluster = kueue.with_platform_objects(cluster)
        webhooks = (
            gang_webhooks.Webhooks(kubernetes),
            kueue_webhooks.Webhooks(kueue),
            volcano_webhooks.Webhooks(volcano),
        )
        self.cluster = cluster
        self.store = apply(cluster, webhooks, cleared)

        queues = kueue_model.build_model(self.store, kueue)
        trees = volcano_model.build_model(self.store, volcano)
        gangs = gang_model.build_model(self.store, kubernetes)
        self.graph = Graph(
            (manifest.ref for manifest in cluster.manifests),
            chain(queues.edges(), trees.edges(), gangs.edges()),
            queues.pod_set_edges,
        )

        if simulate:
            from qlint.kueue.simulation import simulate as simulate_kueue
            from qlint.volcano.simulation import simulate as simulate_volcano

            self.kueue = simulate_kueue(queues, self.graph, progress)
            self.volcano = simulate_volcano(trees, self.graph)
        else:
            self.kueue = kueue_solver.solve(queues, self.graph)
            self.volcano = volcano_solver.solve(trees, self.graph)
        queued = {outcome.manifest: outcome for outcome in self.kueue.outcomes}
        self.gangs = gang_solver.solve(gangs, self.graph, queued)

    def objects(self, group: str, kind: str) -> Collection[Manifest]:
        """The stored objects of one kind, in input order."""
        return self.store.of_kind(Kind(group, kind))

    def declared(self, refs: Iterable[Ref]) -> list[Manifest]:
        """The objects behind graph nodes, refused ones too, in input order."""
        found = (self._declared.get(ref) for ref in refs)
        return sorted(filter(None, found), key=lambda manifest: manifest.order)

    @cached_property
    def _declared(self) -> dict[Ref, Manifest]:
        return {manifest.ref: manifest for manifest in chain(self.cluster.manifests, self.outcomes)}

    def verdict(self, manifest: Manifest) -> Verdict | None:
        outcome = self.outcomes.get(manifest)
        return outcome.verdict if outcome else None

    @property
    def solutions(self) -> tuple[Solution, ...]:
        return self.kueue, self.volcano, self.gangs

    @cached_property
    def outcomes(self) -> dict[Manifest, Outcome]:
        """The verdict on each object that has one, in input order."""
        merged: dict[Manifest, Outcome] = {}
        for outcome in chain(*(solution.outcomes for solution in self.solutions), self._store_outcomes()):
            earlier = merged.get(outcome.manifest)
            merged[outcome.manifest] = _merge(earlier, outcome) if earlier else outcome
        return {manifest: merged[manifest] for manifest in sorted(merged, key=lambda each: each.order)}

    def ceilings(self) -> list[Ceiling]:
        return [ceiling for solution in self.solutions for ceiling in solution.ceilings()]

    def causes(self, cause_type: type[CauseT]) -> Iterator[tuple[CauseT, Sequence[Manifest]]]:
        """Each distinct cause of exactly this type, with the objects that carry it."""
        for cause, affected in self._causes.get(cause_type, {}).items():
            assert isinstance(cause, cause_type)
            yield cause, affected

    @cached_property
    def _causes(self) -> dict[type[Cause], dict[Cause, list[Manifest]]]:
        index: dict[type[Cause], dict[Cause, list[Manifest]]] = defaultdict(lambda: defaultdict(list))
        for manifest, outcome in self.outcomes.items():
            for cause in outcome.causes:
                index[type(cause)][cause].append(manifest)
        return index

    def _store_outcomes(self) -> Iterator[Outcome]:
        for manifest, refusals in self.store.refusals.items():
            if all(refusal.doubt for refusal in refusals):
                yield Outcome(manifest, "unknown", refusals, refusals[0].doubt)
            else:
                yield Outcome(manifest, "rejected", refusals)
        for manifest, unknown in self.store.unsettled.items():
            yield Outcome(manifest, "unknown", reason=unknown.reason)
        sent = set(self.cluster.manifests) if self.cluster.script_faults else set()
        for fault in self.cluster.script_faults:
            if fault.doubt and fault.subject in sent:
                yield Outcome(fault.subject, "unknown", reason=fault.doubt)


def _merge(first: Outcome, second: Outcome) -> Outcome:
    worse, better = sorted((first, second), key=lambda outcome: _PRECEDENCE.index(outcome.verdict))
    return replace(
        worse,
        causes=tuple(dict.fromkeys(worse.causes + better.causes)),
        pod_sets=worse.pod_sets or better.pod_sets,
        borrowing=first.borrowing if worse.verdict == "admitted" else None,
    )
