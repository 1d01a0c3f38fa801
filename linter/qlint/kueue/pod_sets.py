"""From a job's roles to the pod sets of its Workload."""

from collections.abc import Iterable, Iterator

from qlint.core import kinds
from qlint.core.outcomes import Cause
from qlint.core.unknown import Unknown
from qlint.kube.pods import PodTemplate, parse_template
from qlint.kueue.bounds import bound_holds
from qlint.kueue.installation import Installation
from qlint.kueue.job import Job, Role
from qlint.kueue.requests import Defaults, charged, in_thousandths
from qlint.kueue.workload import PodSet, TopologyRequest
from qlint.store.objects import Store

_CLAIMS = Unknown("its pods claim devices through dynamic resource allocation, which qlint does not count")


class PodSets:
    def __init__(self, store: Store, installation: Installation) -> None:
        self._defaults = Defaults(store)
        self._configuration = installation.configuration
        self._shrinks = installation.gate("PartialAdmission")
        self._places = installation.gate("TopologyAwareScheduling")
        self._counts_claims = any(
            map(installation.gate, ("KueueDRAIntegration", "DynamicResourceAllocation"))
        )

    def template(self, job: Job, role: Role) -> PodTemplate:
        """As Kueue copies it into the Workload."""
        template = parse_template(role.template, role.path)
        if role.extend:
            template = role.extend(template)
        if job.kind.built_in:
            template = in_thousandths(template)
        return self._defaults.as_real_pod(template) if job.kind.kind == kinds.POD else template

    def build(
        self, role: Role, template: PodTemplate, namespace: str, topology: TopologyRequest | None
    ) -> PodSet:
        template = self._defaults.as_in_workload(template, namespace)
        return PodSet(
            name=role.name,
            count=role.count,
            min_count=role.min_count if self._shrinks else None,
            requests=charged(template, self._configuration),
            template=template,
            source=role.source,
            count_path=role.count_path,
            topology=topology if self._places else None,
        )

    def holds(self, pod_sets: Iterable[PodSet], namespace: str) -> Iterator[Cause]:
        for pod_set in pod_sets:
            yield from bound_holds(pod_set.template, pod_set.source, self._defaults.limits(namespace))

    def uncounted(self, pod_sets: Iterable[PodSet]) -> Unknown | None:
        """Set where Kueue charges for something that qlint does not model."""
        if self._counts_claims and any(one.template.spec.get("resourceClaims") for one in pod_sets):
            return _CLAIMS
        return None
