"""What a change does: the findings that it brings, and the verdicts and ceilings that it moves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.manifests import Ref
from qlint.core.outcomes import FAULTY, Ceiling, Outcome
from qlint.engine import Run, run
from qlint.gathering import Request
from qlint.history import at_revision
from qlint.report.findings import Finding
from qlint.rules.catalogue import load_catalogue
from qlint.rules.runner import Raised

if TYPE_CHECKING:
    from qlint.analysis import Analysis


class VerdictChange(Struct, frozen=True):
    cluster: str
    ref: Ref
    before: Outcome | None
    after: Outcome | None


class CeilingChange(Struct, frozen=True):
    cluster: str
    ceiling: Ceiling
    """Of either side."""
    before: Ceiling | None
    after: Ceiling | None


class Comparison(Struct, frozen=True):
    base: str
    run: Run
    """Of the new side, with only the new findings."""
    verdicts: Sequence[VerdictChange]
    ceilings: Sequence[CeilingChange]


def compare(request: Request, revision: str) -> Comparison:
    base = run(at_revision(request, revision))
    current = run(replace(request, earlier=[analysis.cluster for analysis in base.analyses]), base=base)
    verdicts = [row for change in current.changes for row in _verdict_changes(change.before, change.after)]
    ceilings = [
        CeilingChange(change.after.cluster.name, either, before, after)
        for change in current.changes
        for before, after in change.ceilings
        if (either := after or before)
    ]
    new = _new_findings(base, current, verdicts)
    raised = _without_consequences([each for index, each in enumerate(current.raised) if index in new])
    failures = tuple(dict.fromkeys(current.report.failures + base.report.failures))
    current = replace(current, report=replace(current.report, failures=failures))
    return Comparison(revision, current.narrowed(raised), verdicts, ceilings)


def flavors_of(outcome: Outcome) -> dict[str, list[str]]:
    """By pod set."""
    return {each.name: sorted(set(each.flavors.values())) for each in outcome.pod_sets or () if each.flavors}


def _verdict_changes(before: "Analysis", after: "Analysis") -> Iterator[VerdictChange]:
    old, new = _by_identity(before), _by_identity(after)
    for ref in new | old:
        if _gist(old.get(ref)) != _gist(new.get(ref)):
            yield VerdictChange(after.cluster.name, ref, old.get(ref), new.get(ref))


def _by_identity(analysis: "Analysis") -> dict[Ref, Outcome]:
    """Objects with one `generateName` are told apart by their order among themselves."""
    seen: Counter[Ref] = Counter()
    outcomes = {}
    for manifest, outcome in analysis.outcomes.items():
        ref = manifest.ref._replace(serial=0)
        seen[ref] += bool(manifest.ref.serial)
        if ref.name and not manifest.context:
            outcomes[ref._replace(serial=seen[ref])] = outcome
    return outcomes


def _gist(outcome: Outcome | None) -> object:
    if outcome is None:
        return None
    return outcome.verdict, outcome.verdict == "not-ready" and outcome.reason, flavors_of(outcome)


def _new_findings(base: Run, current: Run, verdicts: Sequence[VerdictChange]) -> set[int]:
    """Indexes of the findings that the base lacks, or that stop something which it did not."""
    renamed = {change.before.cluster.name: change.after.cluster.name for change in current.changes}
    old: dict[tuple[str, ...], list[Finding]] = defaultdict(list)
    for finding in base.report.findings:
        for cluster in finding.clusters or ("",):
            old[_identity(finding, renamed.get(cluster, cluster))].append(finding)
    now: dict[tuple[str, ...], dict[int, Finding]] = defaultdict(dict)
    for index, finding in enumerate(current.report.findings):
        for cluster in finding.clusters or ("",):
            now[_identity(finding, cluster)][index] = finding

    new: set[int] = set()
    for identity, findings in now.items():
        # A finding's numbers and field may move; only more findings than before are news.
        known = {finding.message for finding in old[identity]}
        likeliest_old_first = sorted(findings, key=lambda index: findings[index].message not in known)
        new.update(likeliest_old_first[len(old[identity]) :])

    broken = {
        (row.cluster, str(row.ref))
        for row in verdicts
        if row.after and row.after.verdict in FAULTY and not (row.before and row.before.verdict in FAULTY)
    }
    for index, finding in enumerate(current.report.findings):
        victims = ((cluster, name) for cluster in finding.clusters for name in finding.affects)
        if finding.severity == "error" and not broken.isdisjoint(victims):
            new.add(index)
    return new


def _without_consequences(raised: Sequence[Raised]) -> list[Raised]:
    """An update that the cluster refuses never happens, and so neither does what would follow from it."""
    if not raised:
        return []
    rules = load_catalogue().rules
    on_changes = [each.finding for each in raised if rules[each.finding.rule].reads == "change"]
    refusals = (finding for finding in on_changes if finding.severity == "error")
    covered = {name for finding in refusals for name in (finding.object, *finding.affects)}
    return [
        each
        for each in raised
        if rules[each.finding.rule].reads == "change" or each.finding.object not in covered
    ]


def _identity(finding: Finding, cluster: str) -> tuple[str, ...]:
    return cluster, finding.rule, finding.severity, finding.object or finding.file
