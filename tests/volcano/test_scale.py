"""Long chains and wide trees, which would overflow the stack or never end if handled naively."""

from collections import Counter

import pytest

from qlint_rules.volcano._examples import SHARED_QUEUE, guaranteed, job, namespace_queue, queue
from tests.support import analyse_text
from tests.volcano.builders import only_error, verdicts

LONG = 5_000
WIDE = 2_000


@pytest.mark.parametrize("simulate", [False, True])
def test_a_chain_listed_from_the_bottom_up(simulate):
    chain = [queue(f"q{n}", f"parent: q{n - 1}" if n else "capability: {cpu: 8}") for n in range(LONG)]
    text = job(f"queue: q{LONG - 1}", cpu=8) + "".join(reversed(chain))

    result = verdicts(text, volcano_queue_depth=LONG, simulate=simulate)

    assert Counter(result.values()) == {"ready": LONG, "admitted": 1}


@pytest.mark.parametrize(
    ("top", "rule"), [("cluster/research", "queue-too-deep"), (f"q{LONG - 1}", "parent-cycle")]
)
def test_a_broken_chain_is_one_error(top, rule):
    chain = "".join(
        namespace_queue(f"q{n}", f"parent: q{n - 1}" if n else f"parent: {top}") for n in range(LONG)
    )

    error = only_error(SHARED_QUEUE + chain)

    assert error.rule == f"volcano-{rule}"
    assert len(error.affects) >= LONG - 6


def test_siblings_with_guarantees_each_followed_by_its_job():
    tenants = (
        queue(f"q{n}", f"parent: org, {guaranteed(1)}") + job(f"queue: q{n}", name=f"j{n}")
        for n in range(WIDE)
    )
    text = queue("org", f"capability: {{cpu: {WIDE}}}, {guaranteed(WIDE)}") + "".join(tenants)

    assert len(analyse_text(text, simulate=True).volcano.timeline.events) == WIDE
