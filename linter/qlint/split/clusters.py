"""From documents to clusters."""

from qlint.core.cluster import Cluster
from qlint.core.inputs import Inputs
from qlint.core.manifests import identify
from qlint.core.options import NamedCluster, Options
from qlint.split.coverage import InputCoverage


def split(
    inputs: Inputs, context_inputs: Inputs, options: Options, named: NamedCluster | None = None
) -> list[Cluster]:
    settings = named.settings if named else options.settings
    first_own = len(context_inputs.documents)
    manifests = [
        identify(document, order, settings.fallback_namespace, context=order < first_own)
        for order, document in enumerate([*context_inputs.documents, *inputs.documents])
    ]
    coverage = InputCoverage(settings.scope, manifests, [*inputs.skipped, *context_inputs.skipped])
    return [Cluster(named.name if named else ".", manifests, settings, coverage)]
