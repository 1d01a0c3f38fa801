import pytest

from tests.tools.fake_schedulers import FakeVolcano
from tests.tools.support import mark, record, verdicts, write_program
from tools.cases import new_case
from tools.generators.kueue.jobs import template
from tools.manifests import VOLCANO_API, VOLCANO_BATCH_API, make

QUICKLY = ("--pace", "0.1")
SETTINGS = make("v1", "ConfigMap", "scheduler") | {"data": {"volcano-scheduler.conf": "actions: allocate"}}


@pytest.fixture
def cluster():
    with FakeVolcano() as fake:
        mark(fake)
        yield fake


def queue(name, **spec):
    return make(VOLCANO_API, "Queue", name, {"capability": {"cpu": 4}, **spec})


def asking(cpu, name):
    spec = {"queue": "team", "tasks": [{"template": template({"cpu": cpu})}]}
    return make(VOLCANO_BATCH_API, "Job", name, spec, namespace="lab")


def test_refused_objects_are_retried_and_each_workload_is_tried_alone(cluster, tmp_path):
    objects = [
        queue("team", parent="org"),
        queue("org"),
        queue("orphan", parent="gone"),
        make(VOLCANO_API, "NamespaceQueue", "own", {"parent": "cluster/org"}, namespace="lab"),
        *(asking(3, "one"), asking(4, "two"), asking(5, "big")),
    ]

    result, recorded = record(
        "record-volcano", cluster, tmp_path, [new_case("c", "", "check", objects)], *QUICKLY
    )

    assert result.exit_code == 0
    assert verdicts(recorded["c"]) == {
        "Queue/team": "ready",
        "Queue/org": "ready",
        "Queue/orphan": "rejected",
        "NamespaceQueue/lab/own": "not-ready",
        "Job/lab/one": "admitted",
        "Job/lab/two": "admitted",
        "Job/lab/big": "blocked",
    }
    assert recorded["c"]["expect"][3]["reason"] == "NotAllowed"
    assert {obj["kind"] for obj in cluster.objects.values()} == {"Namespace"}


def test_simulation_tells_waiting_from_blocked(cluster, tmp_path):
    objects = [queue("team"), asking(3, "one"), asking(3, "two"), asking(5, "big")]

    _, recorded = record(
        "record-volcano", cluster, tmp_path, [new_case("c", "", "simulate", objects)], *QUICKLY
    )

    assert list(verdicts(recorded["c"]).values()) == ["ready", "admitted", "waiting", "blocked"]


def test_a_case_with_settings_needs_a_way_to_restart_volcano(cluster, tmp_path):
    cases = [new_case("c", "", "check", [SETTINGS, queue("team")])]
    log = tmp_path / "restarts"
    restart = write_program(tmp_path / "restart", f"print(input(), file=open({str(log)!r}, 'a'))")

    without, _ = record("record-volcano", cluster, tmp_path, cases, *QUICKLY)
    _, recorded = record("record-volcano", cluster, tmp_path, cases, "--reconfigure", restart, *QUICKLY)

    assert "left out c: it has settings of its own" in without.output
    assert verdicts(recorded["c"]) == {"Queue/team": "ready"}
    assert log.read_text().splitlines() == ['{"schedulerConf": "actions: allocate"}', "{}"]
