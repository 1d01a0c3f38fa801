"""One run, from a source of files to a report. It keeps no state, so every command can call it again."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.errors import QlintError, describe
from qlint.core.inputs import Inputs
from qlint.gathering import Request, read_clusters
from qlint.read.cache import Cache
from qlint.read.cache_table import CacheTable
from qlint.read.excerpts import Excerpts
from qlint.report.report import ClusterSummary, Report
from qlint.report.verdicts import verdict_of
from qlint.rules.runner import Raised, RuleRunner, Sifted
from qlint.store.cleared import Cleared

if TYPE_CHECKING:
    from qlint.analysis import Analysis
    from qlint.changes import Change


class Run(Struct, frozen=True, kw_only=True):
    request: Request
    inputs: Inputs
    analyses: "Sequence[Analysis]"
    raised: Sequence[Raised]
    """In the order of `report.findings`."""
    report: Report
    changes: "Sequence[Change]" = ()

    def narrowed(self, raised: Sequence[Raised]) -> "Run":
        """With only some of its findings."""
        report = replace(self.report, findings=tuple(each.finding for each in raised))
        return replace(self, raised=raised, report=report)


def run(request: Request, *, simulate: bool = False, base: Run | None = None) -> Run:
    """With a `base`, the rules on changes run too."""
    return judge(request, *read_clusters(request), simulate=simulate, base=base)


def judge(
    request: Request,
    inputs: Inputs,
    clusters: Sequence[Cluster],
    *,
    simulate: bool = False,
    base: Run | None = None,
) -> Run:
    """The steps from `store` on."""
    options = request.options
    analyses, failures = analyse_all(request, clusters, simulate=simulate)
    changes: Sequence[Change] = ()
    if base and (analyses or base.analyses):
        from qlint.changes import pair_up

        changes = pair_up(base.analyses, analyses)
    sifted = Sifted()
    # With nothing about queues, neither the solvers nor the rules are imported.
    if analyses or changes or inputs.notices:
        exhaustive = not (simulate or failures or options.only_clusters)
        sifted, rule_failures = _run_rules(request, inputs, analyses, changes, base, exhaustive=exhaustive)
        failures += rule_failures
    raised = sifted.raised
    report = Report(
        findings=tuple(each.finding for each in raised),
        verdicts=tuple(
            verdict_of(outcome, analysis.cluster.name)
            for analysis in analyses
            for manifest, outcome in analysis.outcomes.items()
            if manifest.ref.name and not manifest.context
        ),
        clusters=tuple(map(_summary_of, analyses)),
        skipped=tuple(inputs.skipped),
        files_seen=inputs.files_seen,
        files_read=inputs.files_read,
        suppressed=sifted.suppressed,
        baselined=sifted.baselined,
        failures=tuple(failures),
        fail_on=options.fail_on,
        fail_on_skipped=options.fail_on_skipped,
    )
    return Run(
        request=request, inputs=inputs, analyses=analyses, raised=raised, report=report, changes=changes
    )


def analyse_all(
    request: Request, clusters: Sequence[Cluster], *, simulate: bool = False
) -> "tuple[list[Analysis], list[str]]":
    """The analyses, and a line for each cluster on which qlint itself broke down."""
    cache, progress = Cache(enabled=request.options.cache), request.progress
    table = CacheTable(cache, "cleared", request.source, request.options.paths)
    cleared = Cleared(table if cache.enabled else None)
    analyses, failures = [], []
    for done, cluster in enumerate(clusters):
        from qlint.analysis import Analysis

        progress("solving", done, len(clusters))
        try:
            analyses.append(Analysis(cluster, simulate=simulate, progress=progress, cleared=cleared))
        except QlintError:
            raise
        except Exception as error:
            failures.append(f"internal error in cluster {cluster.name}: {describe(error)}")
    table.save()
    return analyses, failures


def _run_rules(
    request: Request,
    inputs: Inputs,
    analyses: "Sequence[Analysis]",
    changes: "Sequence[Change]",
    base: Run | None,
    *,
    exhaustive: bool,
) -> tuple[Sifted, list[str]]:
    from qlint.adoption.step import sift
    from qlint.rules.catalogue import load_catalogue

    catalogue = load_catalogue()
    runner = RuleRunner(
        catalogue.selected(request.options), request.options, Excerpts(request.source).line_at
    )
    runner.check_inputs(inputs)
    for analysis in analyses:
        runner.check_cluster(analysis)
    if base:
        base_lines = Excerpts(base.request.source)
        for change in changes:
            runner.check_change(change, base_lines.line_at)
    sifted = sift(
        runner.raised(),
        catalogue,
        inputs,
        (analysis.cluster for analysis in analyses),
        source=request.source,
        options=request.options,
        exhaustive=exhaustive and not runner.failures,
    )
    return sifted, [*catalogue.failures, *runner.failures]


def _summary_of(analysis: "Analysis") -> ClusterSummary:
    files = {each.origin.file for each in analysis.cluster.manifests if each.borrowed or not each.context}
    assumptions = (line for solution in analysis.solutions for line in solution.assumptions)
    return ClusterSummary(analysis.cluster.name, tuple(sorted(files)), tuple(assumptions))
