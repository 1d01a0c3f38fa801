"""Gather what there is to say about the object that a user asks about."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core.errors import QlintError
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Outcome
from qlint.core.wording import counted, listed
from qlint.engine import Run, judge, run
from qlint.formats.tables import Row, Table
from qlint.gathering import Request, read_clusters
from qlint.read.files import shown
from qlint.rules.runner import Raised
from qlint.views.capacity import ceiling_table
from qlint.views.explain import gangs, kueue, volcano
from qlint.views.explain.question import FILE, NAME, Question, with_question
from qlint.views.explain.section import Section
from qlint.views.lookup import look_up
from qlint.views.standing import above, below, state_of

_MOST_ROWS = 20
_WORKLOAD_VERDICTS = ("admitted", "blocked", "unmanaged")


class Explanation(Struct, frozen=True):
    outcome: Outcome
    clusters: tuple[str, ...]
    sections: Sequence[Section]


class Answer(Struct, frozen=True):
    explanations: Sequence[Explanation]
    run: Run
    """With only the findings that concern them."""


def explain_object(request: Request, name: str) -> Answer:
    """`name` may be a file, which is then read along with the request's paths."""
    if name == "-" or request.source.kind(shown(name)) == "file":
        options = request.options
        paths = (*options.paths, name)
        clusters = tuple(replace(cluster, paths=(*cluster.paths, name)) for cluster in options.clusters)
        finished = run(replace(request, options=replace(options, paths=paths, clusters=clusters)))
        return _answer(finished, lambda manifest: manifest.origin.file == shown(name), name)
    finished = run(request)
    wanted = look_up(name, (manifest.ref for each in finished.analyses for manifest in each.outcomes))
    return _answer(finished, lambda manifest: manifest.ref in wanted, name)


def explain_question(request: Request, question: Question) -> Answer:
    inputs, clusters = read_clusters(request)
    finished = judge(request, inputs, with_question(clusters, question, request.options.settings.namespace))
    return _answer(
        finished, lambda each: each.origin.file == FILE and each.ref.kind.name != "LocalQueue", FILE
    )


def _answer(finished: Run, is_wanted: Callable[[Manifest], bool], name: str) -> Answer:
    if finished.report.failures and not finished.analyses:
        raise QlintError("\n".join(finished.report.failures))
    explanations: list[Explanation] = []
    wanted: set[Manifest] = set()
    for analysis in finished.analyses:
        for manifest in filter(is_wanted, analysis.outcomes):
            wanted.add(manifest)
            sections = list(_sections(manifest, analysis))
            _add(Explanation(analysis.outcomes[manifest], (analysis.cluster.name,), sections), explanations)
    raised = [each for each in finished.raised if _concerns(each, wanted) or each.finding.file == shown(name)]
    if not explanations and not raised:
        raise QlintError(f"{name} holds no queue, and no workload that one of the schedulers handles")
    return Answer(explanations, finished.narrowed(raised))


def _add(new: Explanation, explanations: list[Explanation]) -> None:
    """Clusters that say the same share one explanation."""

    def gist(each: Explanation) -> object:
        return each.outcome.manifest.origin, each.outcome.verdict, each.outcome.reason, each.sections

    for index, earlier in enumerate(explanations):
        if gist(earlier) == gist(new):
            explanations[index] = replace(earlier, clusters=earlier.clusters + new.clusters)
            return
    explanations.append(new)


def _concerns(raised: Raised, wanted: set[Manifest]) -> bool:
    problems = (occurrence.problem for occurrence in raised.occurrences)
    return any(problem.at.subject in wanted or not wanted.isdisjoint(problem.affects) for problem in problems)


def _sections(manifest: Manifest, analysis: Analysis) -> Iterator[Section]:
    ref = manifest.ref
    if way := list(_way_up(ref, analysis)):
        yield Section("Its way", Table((), way, most=_MOST_ROWS))
    if ceilings := [row for row in analysis.ceilings() if row.queue == ref]:
        yield Section("What it can give", ceiling_table(ceilings))
    for scheduler in (kueue, volcano, gangs):
        yield from scheduler.sections(manifest, analysis)
    users = below(ref, analysis) or [
        user for user in analysis.graph.sources(ref, "flavor") if analysis.graph.is_declared(user)
    ]
    if users and ref not in analysis.gangs.standings:
        rows = [(user.title, _with_tally(user, analysis)) for user in users]
        yield Section("What uses it", Table((), rows, most=_MOST_ROWS))


def _way_up(ref: Ref, analysis: Analysis) -> Iterator[Row]:
    seen = {ref}
    pending = above(ref, analysis)[::-1]
    while pending:
        step = pending.pop()
        if step not in seen:
            seen.add(step)
            if step.name != NAME:
                yield f"-> {step.title}", state_of(step, analysis)
            pending += above(step, analysis)[::-1]


def _with_tally(ref: Ref, analysis: Analysis) -> str:
    states = Counter(state_of(user, analysis) for user in below(ref, analysis))
    tally = listed(counted(states[name], f"{name} workload") for name in _WORKLOAD_VERDICTS if states[name])
    return ", with ".join(filter(None, (state_of(ref, analysis), tally)))
