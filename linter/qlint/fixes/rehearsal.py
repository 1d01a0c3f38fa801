"""One cluster, solved again with some objects edited."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from qlint.analysis import Analysis
from qlint.core.manifests import Manifest
from qlint.core.outcomes import FAULTY
from qlint.fixes.regions import Changes, Region
from qlint.fixes.verdicts import is_broken
from qlint.plugin import Problem, Rule

ProblemsOf = Callable[[Rule, Analysis], Sequence[Problem]]


def concerned(problem: Problem) -> list[Manifest]:
    subject = problem.at.subject
    return [subject, *problem.affects] if isinstance(subject, Manifest) else list(problem.affects)


class Rehearsal:
    """It takes objects and problems from before the edit, and gives problems from after it."""

    def __init__(self, before: Analysis, changes: Changes, region: Region, problems_of: ProblemsOf) -> None:
        self._before = before
        self._changes = changes
        self._judged = region.judged
        self._problems_of = problems_of
        cluster = replace(before.cluster, manifests=self._edited(region.manifests))
        self.after = Analysis(cluster, installations=None if region.is_whole else before.installations)

    def breaks_a_verdict(self, meant: Iterable[Manifest]) -> bool:
        targets = set(meant)
        return any(
            is_broken(self._before.verdict(old), self.after.verdict(new), meant=old in targets)
            for old, new in zip(self._judged, self._edited(self._judged), strict=True)
        )

    def adds_a_fault(self, rules: Sequence[Rule]) -> bool:
        """A fault that no verdict shows, such as two flavors that contradict each other."""
        sound = {each for each in self._edited(self._judged) if self.after.verdict(each) not in FAULTY}
        for rule in rules:
            for problem in self._problems_of(rule, self.after) if rule.severity == "error" else ():
                is_fault = problem.severity != "note" and not problem.doubt
                if is_fault and sound.issuperset(concerned(problem)):
                    earlier = (
                        one for each in self._problems_of(rule, self._before) for one in concerned(each)
                    )
                    if not set(self._edited(earlier)).issuperset(concerned(problem)):
                        return True
        return False

    def faults_left(self, rule: Rule, problem: Problem, rules: Sequence[Rule]) -> Iterator[Problem]:
        """What keeps `problem` from being mended: itself, or whatever stops its objects now."""
        yield from (each for each in self._problems_of(rule, self.after) if self._is_same(problem, each))
        goals = self._edited(self._goals(rule, problem))
        if goals and all(self.after.verdict(goal) in FAULTY for goal in goals):
            stopping = (
                each
                for other in rules
                if other.severity != "warning"
                for each in self._problems_of(other, self.after)
            )
            yield from (each for each in stopping if goals[0] in concerned(each))
            yield replace(problem, proposals=None)

    def _goals(self, rule: Rule, problem: Problem) -> list[Manifest]:
        """The faulty objects of which one must come right: the finding's own, or else those that it stops."""
        if rule.severity == "warning" or (rule.severity == "note" and not problem.affects):
            return []
        faulty = [each for each in concerned(problem) if self._before.verdict(each) in FAULTY]
        return faulty[:1] if problem.at.subject in faulty else faulty

    def _is_same(self, old: Problem, new: Problem) -> bool:
        subject = old.at.subject
        edited = self._changes.get(subject, subject) if isinstance(subject, Manifest) else subject
        if (edited, old.at.path) != (new.at.subject, new.at.path):
            return False
        return not old.affects or not set(new.affects).isdisjoint(self._edited(old.affects))

    def _edited(self, manifests: Iterable[Manifest]) -> list[Manifest]:
        return [self._changes.get(manifest, manifest) for manifest in manifests]
