"""From a finding's proposals to the fixes that work."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from qlint.analysis import Analysis
from qlint.engine import Run
from qlint.fixes.budget import Budget
from qlint.fixes.drafts import Drafts, with_edits
from qlint.fixes.files import Files
from qlint.fixes.regions import Region, Regions
from qlint.fixes.rehearsal import Rehearsal, concerned
from qlint.fixes.rereading import Rereader
from qlint.fixes.splices import CannotEditError
from qlint.plugin import Problem, Proposal, Rule
from qlint.report.findings import Fix, TextEdit
from qlint.rules.catalogue import load_catalogue
from qlint.rules.runner import Raised, problems_of

_MOST_PROPOSALS = 6
_MOST_FOLLOW_UPS = 2
_MOST_STEPS = 6


class _Attempt(NamedTuple):
    steps: tuple[Proposal, ...]
    drafts: Drafts
    edits: tuple[TextEdit, ...] = ()
    fault_left: Problem | None = None

    def as_fix(self) -> Fix:
        description = ", then ".join(dict.fromkeys(step.description for step in self.steps))
        return Fix(description, self.edits, all(step.safe for step in self.steps))


class Search:
    def __init__(self, run: Run, budget: Budget, *, safe_only: bool = False) -> None:
        self._request = run.request
        self._budget = budget
        self._safe_only = safe_only
        self._files = Files(run.request.source)
        self._rereader = Rereader(run, budget)
        self._regions = cache(Regions)
        self._catalogue = load_catalogue()
        self._rules = [rule for rule in self._catalogue.rules.values() if rule.reads == "cluster"]
        self._problems_of = lru_cache(maxsize=2 * len(self._rules))(self._run_rule)

    def fixes(self, raised: Raised) -> Iterator[Fix]:
        """Best first. Where no proposal is enough, those for the fault that shows next are added to one."""
        start = _Attempt((), {}, fault_left=raised.occurrences[0].problem)
        unfinished, offered = [], set()
        for attempt in self._continuations(raised, start, _MOST_PROPOSALS):
            if attempt.fault_left:
                unfinished.append(attempt)
            elif attempt.edits not in offered:
                offered.add(attempt.edits)
                yield attempt.as_fix()
        if not offered:
            yield from (each.as_fix() for each in islice(self._completions(raised, unfinished), 1))

    def _completions(self, raised: Raised, unfinished: Sequence[_Attempt]) -> Iterator[_Attempt]:
        """A step at a time, from the most promising attempts, so that the shortest chain comes first."""
        for _ in range(1, _MOST_STEPS):
            earlier, unfinished = unfinished[:_MOST_FOLLOW_UPS], []
            for attempt in earlier:
                for longer in self._continuations(raised, attempt, _MOST_FOLLOW_UPS + 1):
                    if longer.fault_left:
                        unfinished.append(longer)
                    else:
                        yield longer

    def _continuations(self, raised: Raised, attempt: _Attempt, most: int) -> Iterator[_Attempt]:
        """`attempt` with each proposal for its fault that can be written and breaks nothing."""
        propose = attempt.fault_left and attempt.fault_left.proposals
        for proposal in islice(propose(), most) if propose and self._budget.allows_a_check() else ():
            if self._safe_only and not proposal.safe:
                continue
            if not self._budget.pay_for_check():
                return
            try:
                drafts = with_edits(attempt.drafts, proposal.edits)
                edits = self._files.text_edits(drafts)
                if edits != attempt.edits:
                    yield from self._check(raised, _Attempt((*attempt.steps, proposal), drafts, edits))
            except CannotEditError:
                continue

    def _check(self, raised: Raised, attempt: _Attempt) -> Iterator[_Attempt]:
        changes = self._rereader.changes(attempt.drafts)
        problems: dict[Analysis | None, list[Problem]] = {analysis: [] for analysis in changes}
        for occurrence in raised.occurrences:
            problems.setdefault(occurrence.analysis, []).append(occurrence.problem)
        if problems.keys() != changes.keys():
            return
        targets = {
            each: [one for problem in problems[each] for one in concerned(problem)] for each in changes
        }
        regions: dict[Analysis, Region] = {
            each: self._regions(each).around(changes[each], targets[each], self._budget.objects_at_once)
            for each in changes
        }
        if not self._budget.pay_for_solving(sum(len(region.manifests) for region in regions.values())):
            return
        rule, fault_left = self._catalogue.rules[raised.finding.rule], None
        for analysis, region in regions.items():
            rehearsal = Rehearsal(analysis, changes[analysis], region, self._problems_of)
            if rehearsal.breaks_a_verdict(targets[analysis]) or rehearsal.adds_a_fault(self._rules):
                return
            left = (
                each for one in problems[analysis] for each in rehearsal.faults_left(rule, one, self._rules)
            )
            fault_left = fault_left or next(left, None)
        yield attempt._replace(fault_left=fault_left)

    def _run_rule(self, rule: Rule, analysis: Analysis) -> Sequence[Problem]:
        return list(problems_of(rule, analysis, self._request.options))
