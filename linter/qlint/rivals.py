"""A job that may be meant for any of several clusters is unknown, unless every one of them blocks it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core import limits
from qlint.core.cluster import Cluster
from qlint.core.manifests import Manifest, Ref
from qlint.split.definitions import key_of


def with_doomed_jobs_moved(clusters: Sequence[Cluster]) -> list[Cluster]:
    """Such a job leaves its own cluster for each of the rivals, where its fault is then reported."""
    owners: dict[Ref, list[Cluster]] = defaultdict(list)
    for cluster in clusters:
        for ref in {each.ref for each in cluster.manifests if not each.context}:
            owners[ref].append(cluster)
    now = {cluster: cluster for cluster in clusters}
    budget = limits.OBJECTS_TRIED_IN_RIVALS
    for torn in clusters:
        for ref, jobs in _jobs_in_doubt(torn).items():
            rivals = owners[ref]
            budget -= sum(len(rival.manifests) + len(torn.manifests) for rival in rivals)
            if budget < 0 or len(rivals) < 2:
                continue
            for rival in rivals:
                trial = Analysis(_with_guests(rival, torn, jobs)) if jobs else None
                jobs = [job for job in jobs if trial and trial.verdict(job) == "blocked"]
            if jobs:
                now |= {rival: _with_guests(now[rival], torn, jobs) for rival in rivals}
                now[torn] = _without(now[torn], set(jobs))
    return [each for each in now.values() if not all(manifest.context for manifest in each.manifests)]


def _jobs_in_doubt(cluster: Cluster) -> dict[Ref, list[Manifest]]:
    """By the object on which the rivals disagree."""
    disputed = {reason: ref for ref, reason in cluster.disputed.items()}
    jobs: dict[Ref, list[Manifest]] = defaultdict(list)
    if disputed:
        for manifest, outcome in Analysis(cluster).outcomes.items():
            if outcome.reason in disputed and not manifest.context and key_of(manifest) is None:
                jobs[disputed[outcome.reason]].append(manifest)
    return jobs


def _with_guests(host: Cluster, home: Cluster, jobs: Sequence[Manifest]) -> Cluster:
    """The jobs bring along what they had at home, such as their LocalQueue."""
    has = {manifest.ref for manifest in host.manifests}
    luggage = (
        replace(each, context=True, borrowed=True) for each in home.manifests if key_of(each) is not None
    )
    guests = (each for each in chain(luggage, jobs) if each.ref not in has)
    return replace(host, manifests=sorted([*host.manifests, *guests], key=lambda each: each.order))


def _without(cluster: Cluster, jobs: set[Manifest]) -> Cluster:
    return replace(cluster, manifests=[each for each in cluster.manifests if each not in jobs])
