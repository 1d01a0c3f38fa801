"""From manifests to the objects of `queues`. API versions end here."""

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_at, labels_at, map_at, maps_at, text_at, texts_at, value_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count
from qlint.kube.quantities import ONE, parse_quantity
from qlint.kube.selectors import parse_selector
from qlint.kube.taints import parse_taints, parse_tolerations
from qlint.kueue.queues import (
    AdmissionCheck,
    CheckUse,
    ClusterQueue,
    Cohort,
    Flavor,
    FlavorQuotas,
    Fungibility,
    LocalQueue,
    Parameters,
    Preemption,
    Quota,
    ResourceGroup,
    Topology,
)

_RENAMED_POLICIES = {"Borrow": "MayStopSearch", "Preempt": "MayStopSearch"}


def parse_cluster_queue(manifest: Manifest) -> ClusterQueue:
    spec = manifest.spec
    groups = _resource_groups(spec)
    cohort_field = "cohort" if manifest.version == "v1beta1" else "cohortName"
    selector = spec.get("namespaceSelector")
    return ClusterQueue(
        manifest=manifest,
        groups=groups,
        parent=text_at(spec, cohort_field),
        parent_path=("spec", cohort_field),
        weight=_weight(spec),
        namespace_selector=parse_selector(selector, ("spec", "namespaceSelector"))
        if type(selector) is dict
        else None,
        stop_policy=text_at(spec, "stopPolicy", default="None"),
        strategy=text_at(spec, "queueingStrategy", default="BestEffortFIFO"),
        orders_by_usage=text_at(spec, "admissionScope", "admissionMode") == "UsageBasedAdmissionFairSharing",
        preemption=_preemption(map_at(spec, "preemption")),
        fungibility=_fungibility(map_at(spec, "flavorFungibility")),
        checks=_checks(spec),
        coverage={resource: group for group in groups for resource in group.resources},
    )


def parse_cohort(manifest: Manifest) -> Cohort:
    spec = manifest.spec
    parent_field = "parent" if manifest.version == "v1alpha1" else "parentName"
    return Cohort(
        manifest=manifest,
        groups=_resource_groups(spec),
        parent=text_at(spec, parent_field),
        parent_path=("spec", parent_field),
        weight=_weight(spec),
    )


def parse_local_queue(manifest: Manifest) -> LocalQueue:
    spec = manifest.spec
    return LocalQueue(
        manifest=manifest,
        cluster_queue=text_at(spec, "clusterQueue"),
        stop_policy=text_at(spec, "stopPolicy", default="None"),
    )


def parse_flavor(manifest: Manifest) -> Flavor:
    spec = manifest.spec
    return Flavor(
        manifest=manifest,
        labels=labels_at(spec, "nodeLabels"),
        taints=parse_taints(maps_at(spec, "nodeTaints"), ("spec", "nodeTaints")),
        tolerations=parse_tolerations(maps_at(spec, "tolerations"), ("spec", "tolerations")),
        topology=text_at(spec, "topologyName"),
    )


def parse_topology(manifest: Manifest) -> Topology:
    levels = tuple(text_at(level, "nodeLabel") for level in maps_at(manifest.spec, "levels"))
    return Topology(manifest=manifest, levels=levels)


def parse_admission_check(manifest: Manifest) -> AdmissionCheck:
    named = map_at(manifest.spec, "parameters")
    return AdmissionCheck(
        manifest=manifest,
        controller=text_at(manifest.spec, "controllerName"),
        parameters=Parameters(text_at(named, "apiGroup"), text_at(named, "kind"), text_at(named, "name"))
        if named
        else None,
    )


def _resource_groups(spec: Data) -> tuple[ResourceGroup, ...]:
    groups = []
    for index, group in enumerate(maps_at(spec, "resourceGroups")):
        path = ("spec", "resourceGroups", index)
        covered = texts_at(group, "coveredResources")
        covered = texts_at(group, "coveredResources")
        flavors = [
            _flavor_quotas(item, covered, (*path, "flavors", n))
            for n, item in enumerate(maps_at(group, "flavors"))
        ]
        groups.append(ResourceGroup(covered, tuple(flavors), path))
    return tuple(groups)


def _flavor_quotas(flavor: Data, covered: tuple[str, ...], path: KeyPath) -> FlavorQuotas:
    # The webhook has made sure that the names are equal place by place, placeholders apart.
    quotas = {}
    for index, name in enumerate(covered):
        item = map_at(flavor, "resources", index)
        nominal = parse_quantity(item.get("nominalQuota"))
        quotas[name] = Quota(
            0 if nominal is None else nominal,
            parse_quantity(item.get("borrowingLimit")),
            parse_quantity(item.get("lendingLimit")),
            (*path, "resources", index),
        )
    return FlavorQuotas(text_at(flavor, "name"), quotas, path)


def _weight(spec: Data) -> Count:
    weight = parse_quantity(value_at(spec, "fairSharing", "weight"))
    return ONE if weight is None else weight


def _preemption(policies: Data) -> Preemption:
    if not policies:
        return Preemption()
    return Preemption(
        text_at(policies, "withinClusterQueue", default="Never"),
        text_at(policies, "reclaimWithinCohort", default="Never"),
        text_at(policies, "borrowWithinCohort", "policy", default="Never"),
        count_at(policies, "borrowWithinCohort", "maxPriorityThreshold"),
    )


def _fungibility(policies: Data) -> Fungibility:
    if not policies:
        return Fungibility()
    borrow = text_at(policies, "whenCanBorrow", default="MayStopSearch")
    preempt = text_at(policies, "whenCanPreempt", default="TryNextFlavor")
    return Fungibility(
        _RENAMED_POLICIES.get(borrow, borrow),
        _RENAMED_POLICIES.get(preempt, preempt),
        text_at(policies, "preference"),
    )


def _checks(spec: Data) -> tuple[CheckUse, ...]:
    # v1beta1's plain list hides a strategy that is given beside it.
    if listed := texts_at(spec, "admissionChecks"):
        return tuple(CheckUse(name, (), ("spec", "admissionChecks", n)) for n, name in enumerate(listed))
    path = ("admissionChecksStrategy", "admissionChecks")
    return tuple(
        CheckUse(text_at(rule, "name"), texts_at(rule, "onFlavors"), ("spec", *path, n, "name"))
        for n, rule in enumerate(maps_at(spec, *path))
    )
