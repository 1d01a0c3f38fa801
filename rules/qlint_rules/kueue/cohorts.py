"""Cohorts in which nothing is shared, and sharing that is never undone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from qlint.core.fields import value_at
from qlint.core.kinds import COHORT
from qlint.core.manifests import Ref
from qlint.core.nearest import is_misspelling
from qlint.core.unknown import has_placeholder
from qlint.core.wording import listed
from qlint.kueue.queues import ClusterQueue, Quota, QuotaHolder
from qlint.plugin import Analysis, Mark, Problem, Proposal, Remove, SetValue, rule
from qlint_rules.kueue._queues import quota_holders, reportable, titles
from qlint_rules.kueue._samples import cluster_queue, documents, flavor, group

# Each search compares with every cohort's name, so a flood of lone members goes without.
_MOST_SEARCHES = 10
_RECLAIM = ("spec", "preemption", "reclaimWithinCohort")
_RECLAIMING = "preemption: {reclaimWithinCohort: Any}"


def _member(name: str, *spec: str, cohort: str = "campus", on: str = "standard", cpu: int = 8) -> str:
    queue = cluster_queue(f"cohortName: {cohort}", *spec, groups=group({on: {"cpu": cpu}}))
    return queue.replace("name: research", f"name: {name}")


def _is_alone(analysis: Analysis, holder: QuotaHolder) -> bool:
    """A refused member counts as company: its own finding says why it is gone."""
    cohort = analysis.kueue.model.cohorts.get(holder.parent)
    if not holder.parent or (cohort and (cohort.groups or cohort.parent)):
        return False
    return len(analysis.graph.children(Ref(COHORT, holder.parent))) == 1


@rule(
    name="cohort-alone",
    severity="warning",
    summary="A cohort has one member, and no quota or parent of its own.",
    why="""A cohort exists as soon as it is named, so a misspelt name starts a new one and no error shows it.
Its only member has nobody to borrow from or lend to.

Outside `--scope complete` the other members may be kept elsewhere. This is then a note, unless the name looks
like a misspelling of another cohort's. A declared Cohort with one member is a note too.
""",
    failing=documents(flavor(), _member("physics"), _member("biology"), _member("maths", cohort="campsu")),
    passing=documents(flavor(), _member("physics"), _member("biology")),
)
def cohort_alone(analysis: Analysis) -> Iterator[Problem]:
    model = analysis.kueue.model
    members = [holder for holder in quota_holders(analysis) if holder.parent]
    sizes = Counter(holder.parent for holder in members)
    if any(map(has_placeholder, sizes)):
        return
    lone = reportable([one for one in members if sizes[one.parent] == 1 and _is_alone(analysis, one)])
    names = sorted(sizes.keys() | model.cohorts.keys())
    plain, misspelt = [], set()
    for index, holder in enumerate(lone):
        searched = index < _MOST_SEARCHES and holder.parent not in model.cohorts
        meant = _meant_cohort(holder, names) if searched else None
        if meant is None:
            plain.append(holder)
        elif meant not in misspelt:
            misspelt.add(holder.parent)
            yield _misspelt(holder, meant)
    if plain:
        undeclared = any(holder.parent not in model.cohorts for holder in plain)
        yield _alone(plain, sure=undeclared and analysis.store.settings.scope == "complete")


def _meant_cohort(holder: QuotaHolder, names: Sequence[str]) -> str | None:
    own = (holder.parent, holder.name if holder.manifest.ref.kind == COHORT else "")
    return next((name for name in names if name not in own and is_misspelling(holder.parent, name)), None)


def _misspelt(holder: QuotaHolder, meant: str) -> Problem:
    edit = SetValue(holder.manifest, holder.parent_path, meant)
    return Problem(
        f"{holder.manifest.ref.title} is the only member of cohort {holder.parent},"
        f" so it neither borrows nor lends; did you mean {meant}?",
        Mark(holder.manifest, holder.parent_path, "nothing else names this cohort"),
        proposals=lambda: [Proposal(f"change {holder.parent} to {meant}", (edit,))],
    )


def _alone(holders: Sequence[QuotaHolder], *, sure: bool) -> Problem:
    first, cohorts = holders[0], listed((holder.parent for holder in holders), most=3)
    fact = (
        f"cohorts {cohorts} each have one member"
        if holders[1:]
        else f"{first.manifest.ref.title} is the only member of cohort {first.parent}"
    )
    return Problem(
        f"{fact}, so nothing is borrowed or lent there" if sure else f"{fact} in the inputs",
        Mark(first.manifest, first.parent_path, "no other member"),
        affects=[holder.manifest for holder in holders],
        severity=None if sure else "note",
    )


@rule(
    name="borrowing-unreachable",
    severity="warning",
    summary="A ClusterQueue is set up to borrow what nobody in its cohort lends.",
    why="""Quota is borrowed flavor by flavor and resource by resource. A `borrowingLimit` above 0, or a
queue with no quota of its own, expects a lender with the same flavor. Without one, the job that was to
borrow waits.

A single quota of 0 is taken for a fence, and a limit that is merely above the supply is not reported. Where
the cohort may have members outside the inputs, this is a note.
""",
    failing=documents(flavor(), flavor("spot"), _member("physics"), _member("guests", on="spot", cpu=0)),
    passing=documents(flavor(), _member("physics"), _member("guests", cpu=0)),
)
def borrowing_unreachable(analysis: Analysis) -> Iterator[Problem]:
    solution, graph = analysis.kueue, analysis.graph
    broken = {graph.parent(one.ref) for one in analysis.store.refusals} | {
        one.ref for one in analysis.store.refusals
    }
    for queue in solution.model.cluster_queues.values():
        ref = queue.manifest.ref
        if not queue.parent or queue.namespace_selector is None or not (wanted := _to_borrow(queue)):
            continue
        starved = [one for one in wanted if _gets_no_more(solution.most(queue, one[0], one[1]), one[2])]
        if all(quota.borrowing_limit is None for _, _, quota in wanted) and len(starved) < len(wanted):
            continue
        explained = graph.ring_above(ref) or graph.parent(ref) in broken or solution.is_inactive(queue)
        if starved and not explained and not _is_alone(analysis, queue):
            yield _starved(queue, starved, solution.cohort_doubt(queue))


def _to_borrow(queue: ClusterQueue) -> list[tuple[str, str, Quota]]:
    quotas = list(queue.quotas())
    limited = [
        one for one in quotas if isinstance(one[2].borrowing_limit, int) and one[2].borrowing_limit > 0
    ]
    if limited or any(quota.nominal != 0 for _, _, quota in quotas):
        return limited
    return [one for one in quotas if one[2].borrowing_limit is None]


def _gets_no_more(most: object, quota: Quota) -> bool:
    return isinstance(most, int) and isinstance(quota.nominal, int) and most <= quota.nominal


def _starved(queue: ClusterQueue, starved: Sequence[tuple[str, str, Quota]], doubt: str | None) -> Problem:
    by_flavor = defaultdict(list)
    for name, resource, _ in starved:
        by_flavor[name].append(resource)
    what = listed(
        (f"{listed(resources, 'or')} of flavor {name}" for name, resources in by_flavor.items()), "or", 3
    )
    quota = starved[0][2]
    limited = quota.borrowing_limit is not None
    return Problem(
        f"{queue.manifest.ref.title} {'has a borrowingLimit' if limited else 'has no quota of its own'},"
        f" and cohort {queue.parent} lends it no {what}" + (" in the inputs" if doubt else ""),
        Mark(
            queue.manifest,
            (*quota.path, "borrowingLimit" if limited else "nominalQuota"),
            "nothing to borrow",
        ),
        doubt=doubt,
        severity="note" if doubt else None,
    )


@rule(
    name="preemption-without-cohort",
    severity="warning",
    summary="A ClusterQueue with no cohort sets a policy for preempting within its cohort.",
    why="""`reclaimWithinCohort` and `borrowWithinCohort` act on the workloads of other queues in the
cohort, so here they do nothing. Either the cohort was forgotten, or `withinClusterQueue` was meant. A
policy of `Never` is not reported.
""",
    failing=documents(flavor(), cluster_queue(_RECLAIMING)),
    passing=documents(flavor(), _member("physics", _RECLAIMING), _member("biology", _RECLAIMING)),
)
def preemption_without_cohort(analysis: Analysis) -> Iterator[Problem]:
    for queue in analysis.kueue.model.cluster_queues.values():
        if not queue.parent and queue.preemption.reclaim in ("Any", "LowerPriority"):
            yield Problem(
                f"{queue.manifest.ref.title} sets reclaimWithinCohort: {queue.preemption.reclaim},"
                " which has no effect without a cohort",
                Mark(queue.manifest, _RECLAIM, "there is no cohort to reclaim from"),
                proposals=partial(_drop_cohort_policies, queue),
            )


def _drop_cohort_policies(queue: ClusterQueue) -> Iterator[Proposal]:
    written = [
        (*_RECLAIM[:-1], field)
        for field in ("reclaimWithinCohort", "borrowWithinCohort")
        if value_at(queue.manifest.data, *_RECLAIM[:-1], field) is not None
    ]
    edits = tuple(Remove(queue.manifest, path) for path in written)
    yield Proposal(f"remove {listed(path[-1] for path in written)}", edits)


@rule(
    name="lends-without-reclaim",
    severity="note",
    summary="A ClusterQueue lends its quota, and cannot take it back.",
    why="""`reclaimWithinCohort` is `Never` unless it is written. While borrowers run, the owner's own jobs
wait for quota that is nominally theirs. Set it to `Any` or `LowerPriority`, or keep some back with a
`lendingLimit`.

A policy of `Never` that is written out is taken as chosen. A queue that admits nothing itself is not
reported.
""",
    failing=documents(flavor(), _member("physics"), _member("guests", cpu=0)),
    passing=documents(flavor(), _member("physics", _RECLAIMING), _member("guests", cpu=0)),
)
def lends_without_reclaim(analysis: Analysis) -> Iterator[Problem]:
    queues = analysis.kueue.model.cluster_queues.values()
    admitting = [queue for queue in queues if queue.parent and queue.namespace_selector is not None]
    passive = [queue for queue in admitting if value_at(queue.manifest.data, *_RECLAIM) is None]
    if not passive:
        return
    roots: dict[Ref | None, Ref] = {}
    for node in analysis.graph.top_down():
        roots[node] = roots.get(analysis.graph.parent(node), node)
    borrowers = Counter(
        (root, name, resource)
        for queue in admitting
        if (root := roots.get(queue.manifest.ref))
        for name, resource, quota in queue.quotas()
        if quota.borrowing_limit != 0
    )

    def lends(queue: ClusterQueue) -> bool:
        root = roots.get(queue.manifest.ref)
        return root is not None and any(
            0 not in (quota.nominal, quota.lending_limit)
            and borrowers[root, name, resource] > (quota.borrowing_limit != 0)
            for name, resource, quota in queue.quotas()
        )

    if lenders := reportable([queue for queue in passive if lends(queue)]):
        first = lenders[0]
        yield Problem(
            f"{titles(lenders)} {'lend' if lenders[1:] else 'lends'} quota with no reclaimWithinCohort,"
            f" so {'their' if lenders[1:] else 'its'} own jobs wait until the borrowers finish",
            Mark(first.manifest, first.parent_path, "lends to this cohort"),
            affects=[queue.manifest for queue in lenders],
        )
