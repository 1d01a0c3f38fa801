"""Settings from Deployments, the scheduler's ConfigMap, the chart's values and the user."""

import json

import pytest

from qlint_rules.volcano._examples import (
    GATE,
    SHARED_QUEUE,
    TENANT_QUEUE,
    deployment,
    job,
    program,
    queue,
    scheduler_config,
)
from tests.support import analyse_text
from tests.volcano.builders import config_map, findings, fixes_of, only, only_error, verdicts

NESTED = queue("research", "capability: {cpu: 8}") + queue("vision", "parent: research")
ABOVE_PARENT = NESTED + job("queue: vision", cpu=9)


def chart_values(**custom):
    return {"volcano/values.yaml": json.dumps({"custom": {"scheduler_config_override": "", **custom}})}


def installed_by(**custom):
    return analyse_text(chart_values(**custom) | {"queues.yaml": NESTED}).volcano.model.installation


def test_the_chart_has_the_gate_off_and_proportion():
    installation = installed_by()

    assert installation.ungated == {"admission", "controllers", "scheduler"}
    assert (installation.config.queue_plugin, installation.config_assumed) == ("proportion", False)


def test_one_value_turns_namespace_queues_on():
    installation = installed_by(
        namespace_queue_enable=True, namespace_queue_max_depth=7, enabled_admissions="/jobs/validate"
    )

    assert not installation.ungated
    assert installation.config.queue_plugin == "hierarchical-capacity"
    assert (installation.admission_depth, installation.controller_depth) == (7, 7)
    assert installation.webhooks == {"/jobs/validate", "/namespacequeues/validate"}


@pytest.mark.parametrize(
    ("custom", "severity"), [({}, "warning"), ({"namespace_queue_enable": False}, "error")]
)
def test_a_loose_values_file_proves_the_gate_off_only_by_saying_so(custom, severity):
    files = chart_values(**custom) | {"queues.yaml": SHARED_QUEUE + TENANT_QUEUE}

    assert only("volcano-feature-gate-off", files, scope="auto").severity == severity


def test_an_override_beats_the_charts_configuration():
    override = "actions: allocate\ntiers: [{plugins: [{name: capacity}]}]"

    installation = installed_by(namespace_queue_enable=True, scheduler_config_override=override)

    assert (installation.config.actions, installation.config.queue_plugin) == (("allocate",), "capacity")


@pytest.mark.parametrize(
    ("args", "verdict"),
    [
        ((), "rejected"),
        (("--feature-gates", "NamespaceQueue=true"), "ready"),
        (('"--feature-gates=Other=false, NamespaceQueue=true"',), "ready"),
        (("--feature-gates=AllAlpha=true",), "ready"),
        ((GATE, "--feature-gates=NamespaceQueue=false"), "rejected"),
        (('"--feature-gates=$(GATES)"',), "ready"),
    ],
)
def test_the_gate_in_its_spellings(args, verdict):
    assert verdicts(program("vc-webhook-manager", *args) + SHARED_QUEUE + TENANT_QUEUE)["training"] == verdict


def test_a_closed_gate_is_one_error_at_the_deployment():
    error = only_error(
        program("vc-webhook-manager") + SHARED_QUEUE + TENANT_QUEUE + job("queue: namespace/training")
    )

    assert error.object == "Deployment/volcano-system/vc-webhook-manager"
    assert set(error.affects) == {"NamespaceQueue/lab/training", "Job/lab/train"}
    assert fixes_of(error) == ["turn the NamespaceQueue feature gate on"]


def test_a_flag_and_a_setting_limit_the_depth_alike():
    by_flag = verdicts(program("vc-webhook-manager", "--max-queue-depth=1") + NESTED)

    assert by_flag["vision"] == verdicts(NESTED, volcano_queue_depth=1)["vision"] == "rejected"


def test_a_setting_beats_the_inputs():
    assert verdicts(scheduler_config() + ABOVE_PARENT)["train"] == "blocked"
    assert verdicts(scheduler_config() + ABOVE_PARENT, volcano_plugin="proportion")["train"] == "admitted"


def test_a_renamed_scheduler_takes_the_jobs():
    text = (
        program("vc-scheduler", "--scheduler-name=batch") + job() + job("schedulerName: volcano", name="old")
    )

    assert (verdicts(text)["train"], verdicts(text)["old"]) == ("admitted", "unmanaged")


def test_a_capability_on_root_leaves_nothing_of_what_it_omits():
    unprotected = program("vc-webhook-manager", "--enable-root-queue-protection=false")

    error = only_error(unprotected + queue("root", "capability: {memory: 1Ti}") + job())

    assert error.notes == ("once root has a capability, all that it leaves out is 0",)


def test_an_unknown_action_drops_the_file_and_is_shown_on_its_line():
    text = scheduler_config("enqueue, alocate") + ABOVE_PARENT

    error = only_error(text)

    assert error.message.endswith("runs the built-in one with proportion; did you mean allocate?")
    assert text.splitlines()[error.place.span.line - 1][error.place.span.column - 1 :] == "enqueue, alocate"
    assert verdicts(text)["train"] == "admitted"


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("actions: [", "volcano-scheduler.conf is not a YAML map"),
        ("tiers: []", "an action has no name"),
        (
            "actions: allocate\ntiers: [{plugins: [{name: drf, enableHierarchy: true}, {name: proportion}]}]",
            "a hierarchical drf shares a tier with proportion",
        ),
    ],
)
def test_a_file_that_does_not_load(text, start):
    assert only_error(config_map(text)).message.startswith(start)


@pytest.mark.parametrize(
    ("plugin", "end"),
    [
        ("{name: capacty}", "did you mean capacity?"),
        ("{name: binpack, binpack.weight: 10}", "an argument belongs under arguments"),
        ("{name: capacity}, {name: proportion}", "a workload must pass both"),
    ],
)
def test_parts_of_the_file_that_do_not_work(plugin, end):
    assert only("volcano-scheduler-config-ignored", scheduler_config(plugin=plugin)).message.endswith(end)


def test_nothing_is_said_of_a_configuration_that_the_inputs_do_not_show():
    assert findings(NESTED + queue("serving", "deserved: {cpu: 4}"), scope="auto") == []


def test_controllers_that_ignore_owners_make_no_gang():
    three_of_two = deployment(own='scheduling.volcano.sh/group-min-member: "3"')
    text = program("vc-controller-manager", GATE, "--inherit-owner-annotations=false") + three_of_two

    assert verdicts(three_of_two) == {"serve": "blocked"}
    assert verdicts(text)["serve"] == "admitted"
    assert "--inherit-owner-annotations=false" in only("volcano-min-member-ignored", text).message
