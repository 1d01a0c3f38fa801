"""Edges of a queue's numbers that no recorded case shows. They are model-labelled from Volcano's source."""

import pytest

from qlint_rules.volcano._examples import GATE, job, program, queue
from tests.volcano.builders import GPU, job_of, task, template, verdicts


@pytest.mark.parametrize(("priority", "verdict"), [(2**31 - 1, "ready"), (2**31, "rejected")])
def test_a_priority_has_32_bits(priority, verdict):
    assert verdicts(queue("research", f"priority: {priority}")) == {"research": verdict}


@pytest.mark.parametrize(
    ("resource", "verdict"),
    [("pods", "rejected"), (f"limits.{GPU}", "rejected"), (f"requests.{GPU}", "ready"), ("gpu", "ready")],
)
def test_the_webhook_compares_some_keys_that_limit_no_pod(resource, verdict):
    parent = queue("research", f"capability: {{{resource}: 1}}")
    child = queue("vision", f"parent: research, capability: {{{resource}: 2}}")

    assert verdicts(parent + child)["vision"] == verdict


@pytest.mark.parametrize(("resource", "verdict"), [("memory", "ready"), (GPU, "rejected")])
def test_a_share_of_zero_needs_the_parents_entry_unless_it_is_cpu_or_memory(resource, verdict):
    parent = queue("research", "deserved: {cpu: 4}")
    child = queue("vision", f"parent: research, deserved: {{{resource}: 0}}")

    assert verdicts(parent + child)["vision"] == verdict


@pytest.mark.parametrize("resource", ["memory", GPU])
def test_a_capability_on_root_gives_nothing_of_what_it_leaves_out(resource):
    unprotected = program("vc-webhook-manager", GATE, "--enable-root-queue-protection=false")
    other = job_of(task(template=template({resource: 1})), name="other")

    found = verdicts(unprotected + queue("root", "capability: {cpu: 8}") + job() + other)

    assert (found["train"], found["other"]) == ("admitted", "blocked")
