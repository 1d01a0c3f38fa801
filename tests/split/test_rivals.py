"""Jobs between rival definitions, and samples beside the real thing."""

import pytest

from qlint.core import limits
from tests.split.builders import (
    cluster_queue,
    errors_of,
    flavor,
    job,
    local_queue,
    queues,
    verdicts_by_cluster,
)
from tests.support import check_text

RIVALS = {"east/queues.yaml": queues(8), "west/queues.yaml": queues(16)}


def test_only_a_job_that_every_rival_blocks_is_an_error():
    report = check_text(RIVALS | {"jobs/all.yaml": job("huge", cpu=17) + job("large", cpu=9)}, scope="auto")

    assert verdicts_by_cluster(report, "Job/team/huge") == {"east": "blocked", "west": "blocked"}
    assert list(verdicts_by_cluster(report, "Job/team/large").values()) == ["unknown"]
    assert set(errors_of(report)) == {("exceeds-capacity", "jobs/all.yaml")}


def test_past_a_limit_the_rivals_are_not_tried(monkeypatch):
    monkeypatch.setattr(limits, "OBJECTS_TRIED_IN_RIVALS", 3)
    report = check_text(RIVALS | {"jobs/all.yaml": job(cpu=17)}, scope="auto")

    assert list(verdicts_by_cluster(report, "Job/team/train").values()) == ["unknown"]
    assert errors_of(report) == []


def test_a_cohort_too_large_to_gather_blocks_nothing(monkeypatch):
    def team(number, cpu):
        name = f"q{number}"
        own = flavor() + cluster_queue(name, quota=1, cohort="all") + local_queue(namespace=None, target=name)
        return own + job(name, namespace=None, cpu=cpu)

    files = {f"t{number}/all.yaml": team(number, 1 if number else 61) for number in range(60)}

    def verdicts():
        return verdicts_by_cluster(check_text(files, scope="auto"), "Job/default/q0")

    assert verdicts() == {"t0": "blocked"}
    monkeypatch.setattr(limits, "BORROWED_QUEUES", 0)
    assert verdicts() == {"t0": "unknown"}


def test_such_a_job_brings_its_local_queue_along():
    files = RIVALS | {"jobs/all.yaml": local_queue(namespace="other") + job(namespace="other", cpu=17)}

    report = check_text(files, scope="auto")

    assert verdicts_by_cluster(report, "Job/other/train") == {"east": "blocked", "west": "blocked"}


def test_a_template_gives_way_to_the_file_beside_it():
    files = {"queues.yaml": queues(2), "queues-template.yaml": queues("${CPUS}"), "job.yaml": job()}

    assert errors_of(check_text(files, scope="auto")) == [("exceeds-capacity", "job.yaml")]


def test_a_sample_does_not_supply_a_missing_flavor():
    files = {
        "prod/queues.yaml": flavor() + cluster_queue(flavors=["spot"]),
        "examples/all.yaml": flavor("spot") + cluster_queue("demo", ["spot"]),
    }

    assert errors_of(check_text(files, scope="auto")) == [("flavor-missing", "prod/queues.yaml")]


@pytest.mark.parametrize(("of_queue", "of_job"), [("team", None), (None, "team")])
@pytest.mark.parametrize(("label", "errors"), [("mian", 1), ("other", 0)])
def test_a_misspelt_label_is_an_error_though_one_side_names_no_namespace(of_queue, of_job, label, errors):
    text = flavor() + cluster_queue() + local_queue(namespace=of_queue) + job(namespace=of_job, queue=label)

    assert errors_of(check_text(text, scope="auto")) == [("queue-missing", "manifests.yaml")] * errors


@pytest.mark.parametrize(
    ("name", "errors"), [("${GPU}-spto", 1), ("${OTHER}-spto", 0), ("${GPU}-reserved", 0)]
)
def test_a_slip_beside_equal_placeholders(name, errors):
    text = flavor("${GPU}-spot") + cluster_queue(flavors=[name])

    assert errors_of(check_text(text, scope="auto")) == [("flavor-missing", "manifests.yaml")] * errors


def test_a_slip_for_a_name_that_rivals_define():
    files = {
        "flavors.yaml": flavor(),
        "small.yaml": cluster_queue(quota=2),
        "large.yaml": cluster_queue(quota=8),
        "local.yaml": local_queue(target="taem"),
    }

    assert errors_of(check_text(files, scope="auto")) == [("cluster-queue-missing", "local.yaml")]
