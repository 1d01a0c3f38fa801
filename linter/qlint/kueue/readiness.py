"""Whether each queue is active, with the reason that Kueue's controllers give."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import maps_at, texts_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause, Outcome, Verdict
from qlint.core.unknown import Unknown, all_of, has_placeholder, same_text, unfilled
from qlint.kueue import causes
from qlint.kueue.model import Model
from qlint.kueue.queues import (
    MULTIKUEUE_CONTROLLER,
    PROVISIONING_CONTROLLER,
    AdmissionCheck,
    CheckUse,
    ClusterQueue,
    LocalQueue,
)
from qlint.store.objects import Store

_CONFIG_KINDS = {
    PROVISIONING_CONTROLLER: kinds.PROVISIONING_REQUEST_CONFIG,
    MULTIKUEUE_CONTROLLER: kinds.MULTIKUEUE_CONFIG,
}


class _Fault(NamedTuple):
    reason: str
    cause: Cause | Unknown


def absence(
    store: Store, cause: type[causes.Dangling], subject: Manifest, path: KeyPath, target: Ref
) -> tuple[Cause, ...]:
    """Why a reference dangles: the target's own refusal, or else that it is missing."""
    return store.refusals_of(target) or (
        cause(subject=subject, path=path, target=target, doubt=store.doubt(target) if target.name else None),
    )


def cluster_queue_outcome(queue: ClusterQueue, model: Model) -> Outcome:
    return _outcome(queue.manifest, _cluster_queue_faults(queue, model))


def local_queue_outcome(local: LocalQueue, above: Outcome | None, store: Store) -> Outcome:
    """`above` is the outcome of its ClusterQueue, if that is stored."""
    faults = list(_stop(local))
    if above is None:
        target = Ref(kinds.CLUSTER_QUEUE, local.cluster_queue)
        missing = absence(store, causes.ClusterQueueMissing, local.manifest, ("spec", "clusterQueue"), target)
        faults += [_Fault("ClusterQueueDoesNotExist", cause) for cause in missing]
    elif above.verdict != "ready":
        faults += [_Fault("ClusterQueueIsInactive", cause) for cause in hindrances_of(above)]
    return _outcome(local.manifest, faults)


def hindrances_of(outcome: Outcome) -> list[Cause | Unknown]:
    """What a queue passes on to those that need it."""
    if outcome.verdict == "unknown":
        return [Unknown(outcome.reason or ""), *outcome.causes]
    return [*outcome.causes]


def _outcome(manifest: Manifest, faults: Iterable[_Fault]) -> Outcome:
    """The first sure fault gives the reason."""
    found: dict[Cause, None] = {}
    reason = doubt = None
    for fault, cause in faults:
        if isinstance(cause, Unknown):
            doubt = doubt or cause.reason
            continue
        found[cause] = None
        doubt = doubt or cause.doubt
        if cause.doubt is None:
            reason = reason or fault
    verdict: Verdict = "not-ready" if reason else "unknown" if doubt else "ready"
    return Outcome(manifest, verdict, tuple(found), reason or doubt)


def _stop(queue: ClusterQueue | LocalQueue) -> Iterator[_Fault]:
    policy = queue.stop_policy
    if policy != "None":
        stopped = causes.QueueStopped(subject=queue.manifest, path=("spec", "stopPolicy"), policy=policy)
        yield _Fault("Stopped", unfilled(policy) if has_placeholder(policy) else stopped)


def _cluster_queue_faults(queue: ClusterQueue, model: Model) -> Iterator[_Fault]:
    """In the order of Kueue's `inactiveReason`."""
    store, manifest = model.store, queue.manifest
    yield from _stop(queue)
    for entry in queue.flavors():
        if entry.name not in model.flavors:
            target = Ref(kinds.RESOURCE_FLAVOR, entry.name)
            for cause in absence(store, causes.FlavorMissing, manifest, (*entry.path, "name"), target):
                yield _Fault("FlavorNotFound", cause)
    if queue.checks:
        yield from _check_faults(queue, model)
    if model.installation.gate("TopologyAwareScheduling") and not _uses(queue, MULTIKUEUE_CONTROLLER, model):
        yield from _topology_faults(queue, model)


def _topology_faults(queue: ClusterQueue, model: Model) -> Iterator[_Fault]:
    for entry in queue.flavors():
        flavor = model.flavors.get(entry.name)
        if flavor and flavor.topology and flavor.topology not in model.topologies:
            target, path = Ref(kinds.TOPOLOGY, flavor.topology), ("spec", "topologyName")
            for cause in absence(model.store, causes.TopologyMissing, flavor.manifest, path, target):
                yield _Fault("TopologyNotFound", cause)


def _uses(queue: ClusterQueue, controller: str, model: Model) -> list[CheckUse]:
    checks = model.checks
    return [use for use in queue.checks if use.name in checks and checks[use.name].controller == controller]


def _check_faults(queue: ClusterQueue, model: Model) -> Iterator[_Fault]:
    for use in queue.checks:
        if use.name not in model.checks:
            target = Ref(kinds.ADMISSION_CHECK, use.name)
            for cause in absence(model.store, causes.CheckMissing, queue.manifest, use.path, target):
                yield _Fault("AdmissionCheckNotFound", cause)
    for use in queue.checks:
        if check := model.checks.get(use.name):
            yield from (_Fault("AdmissionCheckInactive", why) for why in _inactivity(check, model.store))
    yield from _multikueue_faults(queue, model)


def _multikueue_faults(queue: ClusterQueue, model: Model) -> Iterator[_Fault]:
    def fault(reason: str, kind: causes.MultiKueueFault, uses: list[CheckUse]) -> _Fault:
        names = tuple(use.name for use in uses)
        return _Fault(
            reason,
            causes.MultiKueueMisused(subject=queue.manifest, path=uses[-1].path, fault=kind, checks=names),
        )

    dispatching = _uses(queue, MULTIKUEUE_CONTROLLER, model)
    if len(dispatching) > 1:
        yield fault("MultipleMultiKueueAdmissionChecks", "several", dispatching)
    every = {entry.name for entry in queue.flavors()}
    if partial := [use for use in dispatching if use.flavors and set(use.flavors) != every]:
        yield fault("MultiKueueAdmissionCheckAppliedPerFlavor", "per-flavor", partial)
    if dispatching and (provisioning := _uses(queue, PROVISIONING_CONTROLLER, model)):
        yield fault("MultiKueueWithProvisioningRequest", "with-provisioning", dispatching + provisioning)


def _inactivity(check: AdmissionCheck, store: Store) -> Iterable[Cause | Unknown]:
    """Nothing if its controller reports it active."""
    manifest, named = check.manifest, check.parameters
    if manifest.context and _reported_active(manifest):
        return ()
    kind = _CONFIG_KINDS.get(check.controller)
    if kind is None:
        return (Unknown(f"only {check.controller} can say whether AdmissionCheck {check.name} is active"),)
    right = all_of(map(same_text, (named.group, named.kind), kind)) if named else False
    if isinstance(right, Unknown):
        return (right,)
    if named is None or not right:
        return (causes.CheckParametersWrong(subject=manifest, path=("spec", "parameters"), wanted=kind.name),)
    target = Ref(kind, named.name)
    config = store.get(target)
    if config is None:
        return absence(store, causes.CheckConfigMissing, manifest, ("spec", "parameters", "name"), target)
    return _unreachability(check, config, store) if kind == kinds.MULTIKUEUE_CONFIG else ()


def _unreachability(check: AdmissionCheck, config: Manifest, store: Store) -> Iterable[Cause | Unknown]:
    """A MultiKueue check is active while it is connected to one of its clusters."""
    clusters = [Ref(kinds.MULTIKUEUE_CLUSTER, name) for name in texts_at(config.spec, "clusters")]
    if clusters and not any(store.get(cluster) or store.doubt(cluster) for cluster in clusters):
        return absence(store, causes.CheckConfigMissing, config, ("spec", "clusters", 0), clusters[0])
    return (Unknown(f"AdmissionCheck {check.name} is active only while MultiKueue reaches a worker cluster"),)


def _reported_active(manifest: Manifest) -> bool:
    conditions = maps_at(manifest.data, "status", "conditions")
    return any(one.get("type") == "Active" and one.get("status") == "True" for one in conditions)
