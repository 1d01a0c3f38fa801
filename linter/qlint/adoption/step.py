"""The step between the rules and the report."""

from collections.abc import Iterable, Sequence

from qlint.adoption.silencer import Silencer
from qlint.core.cluster import Cluster
from qlint.core.inputs import Inputs
from qlint.core.options import Options
from qlint.read.excerpts import Excerpts
from qlint.read.files import FileSource
from qlint.rules.catalogue import Catalogue
from qlint.rules.runner import Raised, RuleRunner, Sifted, finding_order


def sift(
    raised: Sequence[Raised],
    catalogue: Catalogue,
    inputs: Inputs,
    clusters: Iterable[Cluster],
    *,
    source: FileSource,
    options: Options,
    exhaustive: bool,
) -> Sifted:
    """Apply suppressions, then the baseline. Only an `exhaustive` run can call a suppression unused."""
    excerpts = Excerpts(source)
    silencer = Silencer(catalogue.rules, excerpts.lines_of)
    silencer.survey(
        inputs.mentioning_qlint, (manifest for cluster in clusters for manifest in cluster.manifests)
    )
    kept = [remaining for each in raised if (remaining := silencer.remaining(each))]
    suppressed = len(raised) - len(kept)
    selected = catalogue.selected(options)
    if notices := silencer.notices({rule.name for rule in selected} if exhaustive else ()):
        runner = RuleRunner(selected, options, excerpts.line_at)
        runner.check_inputs(Inputs(notices=notices))
        kept = sorted([*kept, *runner.raised()], key=lambda each: finding_order(each.finding))
    if options.baseline is None:
        return Sifted(kept, suppressed)
    from qlint.adoption.baseline import without_baselined

    new = without_baselined(kept, source, options.baseline, options)
    return Sifted(new, suppressed, len(kept) - len(new))
