"""Admission checks that keep a ClusterQueue inactive."""

from collections.abc import Iterator
from functools import partial

from qlint.core.kinds import KUEUE, Kind
from qlint.core.wording import listed
from qlint.kueue.causes import CheckConfigMissing, CheckMissing, CheckParametersWrong, MultiKueueMisused
from qlint.plugin import Analysis, Mark, Problem, Proposal, SetValue, rule
from qlint_rules.kueue._dangling import absent, dangling_problem, held_up, missing
from qlint_rules.kueue._samples import cluster_queue, documents, flavor, kueue_object

_CHECKED_QUEUE = documents(
    flavor(), cluster_queue("admissionChecksStrategy: {admissionChecks: [{name: provision}]}")
)
_CONTROLLER = "controllerName: kueue.x-k8s.io/provisioning-request"
_WORKING_CHECK = documents(
    kueue_object(
        "AdmissionCheck",
        "provision",
        _CONTROLLER,
        "parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: flex}",
    ),
    kueue_object("ProvisioningRequestConfig", "flex", "provisioningClassName: queued-provisioning.gke.io"),
)
_MISUSES = {
    "several": "has several MultiKueue checks, and may have only one",
    "per-flavor": "limits a MultiKueue check to some flavors, and it must apply to all",
    "with-provisioning": "has both a MultiKueue check and a provisioning check, which belongs on the workers",
}


@rule(
    name="admission-check-missing",
    severity="error",
    summary="An AdmissionCheck that a queue needs does not exist, or its configuration does not.",
    why="""The ClusterQueue is inactive (`AdmissionCheckNotFound` or `AdmissionCheckInactive`) and admits
nothing, even where the check applies to only one of its flavors. Correct the name, or add the object.
""",
    failing=_CHECKED_QUEUE,
    passing=documents(_CHECKED_QUEUE, _WORKING_CHECK),
)
def admission_check_missing(analysis: Analysis) -> Iterator[Problem]:
    for cause_type in (CheckMissing, CheckConfigMissing):
        for gap in missing(analysis, cause_type):
            yield dangling_problem(
                gap,
                f"{gap.subject.ref.title} names {gap.target.title}, which {absent(gap)}",
                ["a ClusterQueue is inactive until all its checks are active"],
            )


@rule(
    name="admission-check-unusable",
    severity="error",
    summary="An AdmissionCheck is set up in a way that Kueue's own controllers do not take.",
    why="""A provisioning check needs `parameters` that name a ProvisioningRequestConfig, and a MultiKueue
check a MultiKueueConfig. A ClusterQueue may have one MultiKueue check, on all its flavors, and no
provisioning check beside it. Otherwise the queue is inactive and admits nothing.
""",
    failing=documents(_CHECKED_QUEUE, kueue_object("AdmissionCheck", "provision", _CONTROLLER)),
    passing=documents(_CHECKED_QUEUE, _WORKING_CHECK),
)
def admission_check_unusable(analysis: Analysis) -> Iterator[Problem]:
    for wrong, affected in analysis.causes(CheckParametersWrong):
        yield Problem(
            f"{wrong.subject.ref.title} never becomes active: its parameters must name a {wrong.wanted}",
            Mark(wrong.subject, wrong.path, f"no {wrong.wanted} of {KUEUE} is named"),
            related=held_up(affected, wrong.subject),
            affects=affected,
            doubt=wrong.doubt,
            proposals=partial(_name_parameters, analysis, wrong),
        )
    for misuse, affected in analysis.causes(MultiKueueMisused):
        yield Problem(
            f"{misuse.subject.ref.title} is inactive: it {_MISUSES[misuse.fault]}",
            Mark(misuse.subject, misuse.path, listed(misuse.checks)),
            related=held_up(affected, misuse.subject),
            affects=affected,
            doubt=misuse.doubt,
        )


def _name_parameters(analysis: Analysis, cause: CheckParametersWrong) -> Iterator[Proposal]:
    for config in analysis.store.of_kind(Kind(KUEUE, cause.wanted)):
        parameters = {"apiGroup": KUEUE, "kind": cause.wanted, "name": config.ref.name}
        yield Proposal(
            f"name {config.ref.title} as its parameters",
            (SetValue(cause.subject, ("spec", "parameters"), parameters),),
        )
