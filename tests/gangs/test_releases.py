"""What the release and the gates change, and what the API server refuses."""

import pytest

from qlint.core.errors import QlintError
from tests.gangs.builders import CONTAINERS, Judged, composite, job, manifest, pod, pod_group

GANG = "schedulingPolicy: {gang: {minCount: 2}}"
GROUP_1_36 = manifest("scheduling.k8s.io/v1alpha2", "PodGroup", "ring", GANG)
WORKLOAD_1_35 = manifest(
    "scheduling.k8s.io/v1alpha1",
    "Workload",
    "plan",
    "podGroups: [{name: ring, policy: {gang: {minCount: 2}}}]",
)
WITH_JOBS = {"kubernetes_gates": {"WorkloadWithJob": True}}


def pod_1_35(name, link="name: plan, podGroup: ring"):
    return manifest("v1", "Pod", name, f"{CONTAINERS}, workloadRef: {{{link}}}")


def own_gang(spec):
    template = f"template: {{spec: {{{CONTAINERS}, restartPolicy: Never}}}}"
    return manifest("batch/v1", "Job", "train", f"parallelism: 4, {template}, {spec}")


@pytest.mark.parametrize(
    ("arguments", "verdicts", "told"),
    [
        ({"kubernetes_version": "v1.36.2"}, ["accepted", "admitted"], []),
        ({}, ["rejected", "blocked"], [("api-version-unserved", "error")]),
        ({"scope": "auto"}, ["unknown", "unknown"], [("api-version-unserved", "warning")]),
        (
            {"scope": "auto", "kubernetes_version": "1.37"},
            ["rejected", "blocked"],
            [("api-version-unserved", "error")],
        ),
    ],
)
def test_an_older_alpha_version(arguments, verdicts, told):
    judged = Judged(GROUP_1_36, job("train", "ring", 2), **arguments)

    assert (judged.verdicts("ring", "train"), judged.told) == (verdicts, told)


def test_1_36_has_no_composites():
    assert Judged(composite("top", 1), kubernetes_version="1.36").message.endswith(
        "1.36 has no CompositePodGroup"
    )


def test_1_36_may_refuse_a_group_whose_workload_is_missing():
    linked = f"{GANG}, podGroupTemplateRef: {{workload: {{workloadName: plan, podGroupTemplateName: w}}}}"
    judged = Judged(
        GROUP_1_36.replace(GANG, linked), job("train", "ring", 2), kubernetes_version="1.36", templates=True
    )

    assert (judged.verdicts("ring", "train"), judged.told) == (
        ["unknown"] * 2,
        [("gang-template-missing", "warning")],
    )


@pytest.mark.parametrize(
    ("link", "verdict", "told"),
    [
        ("name: plan, podGroup: ring", "admitted", set()),
        ("name: plan, podGroup: ring, podGroupReplicaKey: other", "blocked", {"gang-too-few-pods"}),
        ("name: plan, podGroup: rign", "blocked", {"gang-too-few-pods", "gang-group-missing"}),
        ("name: gone, podGroup: ring", "blocked", {"gang-too-few-pods", "gang-group-missing"}),
    ],
)
def test_in_1_35_pods_join_an_entry_of_a_workload(link, verdict, told):
    judged = Judged(WORKLOAD_1_35, pod_1_35("a"), pod_1_35("b", link), kubernetes_version="1.35")

    assert (judged.verdicts("a", "b"), {rule for rule, _ in judged.told}) == ([verdict] * 2, told)


def test_1_35_has_no_scheduling_group():
    judged = Judged(pod("p", "ring"), kubernetes_version="1.35")

    assert judged.verdicts("p") == ["rejected"]
    assert judged.message.endswith("spec.schedulingGroup exists in Kubernetes 1.36 and 1.37, not in 1.35")


def test_an_unsupported_release_is_the_users_mistake():
    with pytest.raises(QlintError, match=r"use 1\.35 to 1\.37"):
        Judged(pod("p", "ring"), kubernetes_version="1.30")


def test_without_its_gate_the_group_is_dropped_in_silence():
    judged = Judged(pod("p", "ring"), kubernetes_gates={"GenericWorkload": False})

    assert judged.verdicts("p") == ["unmanaged"]
    assert (
        judged.message
        == "spec.schedulingGroup of Pod default/p has no effect while the GenericWorkload gate is off"
    )


@pytest.mark.parametrize("gate", ["CompositePodGroup", "TopologyAwareWorkloadScheduling"])
def test_composites_need_two_gates(gate):
    judged = Judged(
        composite("top", 2),
        pod_group("ring", 1, parent="top"),
        pod("p", "ring"),
        kubernetes_gates={gate: False},
    )

    assert judged.verdicts("top", "p") == ["rejected", "admitted"]
    assert judged.told == [("api-version-unserved", "error"), ("gang-field-ignored", "warning")]


@pytest.mark.parametrize(
    ("field", "rule"),
    [
        ("preemptionPolicy: Never", "refused"),
        ("resourceClaims: [{name: a, resourceClaimName: b}]", "gang-field-ignored"),
    ],
)
def test_fields_behind_a_closed_gate_are_warnings(field, rule):
    assert Judged(pod_group("ring", 1, field)).told == [(rule, "warning")]


@pytest.mark.parametrize(
    ("field", "told"),
    [
        ("disruptionMode: {single: {}, all: {}}", "may have single or all, not both"),
        ("disruptionMode: {}", "needs single: {} or all"),
        ("disruptionMode: PodGroup", "must be a map"),
        ("resourceClaims: [{name: a}]", "needs resourceClaimName or resourceClaimTemplateName"),
        ("priority: 1000000001", "must be at most 1000000000"),
        ("priorityClassName: High", "must be a name of lower-case letters"),
    ],
)
def test_refused_groups(field, told):
    judged = Judged(pod_group("ring", 1, field))

    assert judged.verdicts("ring") == ["rejected"]
    assert told in judged.message


@pytest.mark.parametrize(
    ("templates", "told"),
    [
        ("compositePodGroupTemplates: [{name: a, schedulingPolicy: {basic: {}}}]", "needs a child"),
        (
            f"podGroupTemplates: [{{name: a, {GANG}, priority: 0}}, {{name: b, {GANG}}}]",
            "priority is not set",
        ),
        (f"podGroupTemplates: [{{name: a, {GANG}}}], controllerRef: {{name: a}}", "kind is required"),
    ],
)
def test_refused_workloads(templates, told):
    assert told in Judged(manifest("scheduling.k8s.io/v1beta1", "Workload", "plan", templates)).message


def test_a_gang_excludes_eviction_responders():
    assert Judged(pod_group("ring", 1), pod("p", "ring", "evictionResponders: [{name: a}]")).verdicts(
        "p"
    ) == ["rejected"]


@pytest.mark.parametrize(
    ("spec", "verdict"),
    [
        ("scheduling: {schedulingPolicy: {gang: {}}}", "admitted"),
        ("scheduling: {}, completions: 2", "admitted"),
        ("scheduling: {schedulingPolicy: {gang: {}}}, completions: 2", "blocked"),
        ("scheduling: {schedulingPolicy: {gang: {minCount: 5}}}", "rejected"),
        ("scheduling: {disruptionMode: {all: {}}}", "rejected"),
        ("completions: 4", "unmanaged"),
    ],
)
def test_a_job_that_makes_its_own_group(spec, verdict):
    assert Judged(own_gang(spec), pod_group("bystander", 1), **WITH_JOBS).verdicts("train") == [verdict]


def test_a_jobs_own_group_is_dropped_without_the_gate():
    judged = Judged(own_gang("scheduling: {schedulingPolicy: {gang: {minCount: 5}}}"), scope="auto")

    assert (judged.verdicts("train"), judged.told) == (["unmanaged"], [("gang-field-ignored", "warning")])


def test_in_1_36_an_indexed_job_is_a_gang_by_its_shape():
    text = own_gang("completions: 4, completionMode: Indexed")

    assert Judged(text, GROUP_1_36, kubernetes_version="1.36", **WITH_JOBS).verdicts("train") == ["admitted"]


@pytest.mark.parametrize("scope", ["auto", "complete"])
@pytest.mark.parametrize("kind", ["Workload", "PodGroup", "CompositePodGroup"])
def test_the_version_of_priority_classes_serves_no_gangs(kind, scope):
    judged = Judged(manifest("scheduling.k8s.io/v1", kind, "ring", GANG), scope=scope)

    assert judged.verdicts("ring") == ["rejected"]
    assert judged.told == [("api-version-unserved", "error")]


@pytest.mark.parametrize(
    ("name", "verdict"), [("A.b", "accepted"), ("..a", "accepted"), ("a/b", "rejected"), ("..", "rejected")]
)
def test_a_controller_is_named_by_a_path_segment(name, verdict):
    spec = f'controllerRef: {{kind: Job, name: "{name}"}}, podGroupTemplates: [{{name: ring, {GANG}}}]'
    judged = Judged(manifest("scheduling.k8s.io/v1beta1", "Workload", "plan", spec))

    assert judged.verdicts("plan") == [verdict]
