"""qlint's predictions, as a report gives them."""

from collections.abc import Mapping

from msgspec import Struct

from qlint.core.outcomes import Outcome, PodSetOutcome, Verdict
from qlint.core.unknown import Unknown
from qlint.kube.quantities import format_quantity


class PodSetVerdict(Struct, frozen=True):
    name: str
    count: int | None
    """`None` where a placeholder hides it."""
    requests: Mapping[str, str]
    """Totals as Kubernetes quantities, without those that are unknown."""
    flavors: Mapping[str, str]


class ObjectVerdict(Struct, frozen=True, kw_only=True):
    object: str
    api_version: str
    cluster: str
    file: str
    line: int
    verdict: Verdict
    reason: str | None = None
    borrowing: bool | None = None
    counted: tuple[PodSetOutcome, ...] | None = None

    @property
    def pod_sets(self) -> tuple[PodSetVerdict, ...] | None:
        return None if self.counted is None else tuple(map(_pod_set_verdict, self.counted))


def verdict_of(outcome: Outcome, cluster: str) -> ObjectVerdict:
    manifest = outcome.manifest
    return ObjectVerdict(
        object=str(manifest.ref),
        api_version=manifest.api_version,
        cluster=cluster,
        file=manifest.origin.file,
        line=manifest.origin.line,
        verdict=outcome.verdict,
        reason=outcome.reason,
        borrowing=outcome.borrowing,
        counted=outcome.pod_sets,
    )


def _pod_set_verdict(pod_set: PodSetOutcome) -> PodSetVerdict:
    requests = {
        resource: format_quantity(amount, resource)
        for resource, amount in pod_set.requests.items()
        if not isinstance(amount, Unknown)
    }
    count = None if isinstance(pod_set.count, Unknown) else pod_set.count
    return PodSetVerdict(pod_set.name, count, requests, pod_set.flavors)
