"""The cache of objects that passed: it saves work, and hides no fault."""

import pytest

import qlint
from qlint.read import cache
from qlint.store import apply
from tests.support import edit_file, folder_with, verdicts_of, write_files

FLAVORS = {
    f"{n}.yaml": f"{{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {{name: f{n}}}}}"
    for n in range(60)
}
POD = """
apiVersion: v1
kind: Pod
metadata: {name: p, namespace: a, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 2}}}]}
"""
LOW_DEFAULT_LIMIT = """
apiVersion: v1
kind: LimitRange
metadata: {name: l, namespace: a}
spec: {limits: [{type: Container, default: {cpu: 1}}]}
"""


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("QLINT_CACHE_DIR", str(tmp_path))


@pytest.fixture
def validated(monkeypatch):
    """The names of the objects that have faced the API server's checks."""
    names, object_faults = [], apply.object_faults

    def spy(ref, data):
        names.append(ref.name)
        return object_faults(ref, data)

    monkeypatch.setattr(apply, "object_faults", spy)
    return names


def check(**arguments):
    report = qlint.check(scope="complete", **arguments)
    assert not report.failures
    return report


def test_only_a_changed_object_is_validated_again(validated):
    with folder_with(FLAVORS):
        check()
        edit_file("7.yaml", "f7", "new")
        validated.clear()
        report = check()

        assert validated == ["new"]
        assert report.verdicts == check(cache=False).verdicts


def test_no_cache_validates_everything(validated):
    with folder_with(FLAVORS):
        check()
        validated.clear()
        check(cache=False)

    assert len(validated) == 60


def test_another_build_validates_everything(validated, monkeypatch):
    with folder_with(FLAVORS):
        check()
        validated.clear()
        monkeypatch.setattr(cache, "_build", lambda: b"another")
        check()

    assert len(validated) == 60


@pytest.mark.parametrize("fault", ["name: f7, labels: {a: b c}", "name: f7, lables: {}"])
def test_a_fault_is_found_in_every_run(fault):
    with folder_with(FLAVORS):
        edit_file("7.yaml", "name: f7", fault)

        assert [verdicts_of(check())["ResourceFlavor/f7"] for _ in range(2)] == ["rejected"] * 2


def test_a_pod_is_held_to_a_limit_range_that_came_later():
    with folder_with(FLAVORS | {"pod.yaml": POD}) as folder:
        assert verdicts_of(check())["Pod/a/p"] != "rejected"
        write_files(folder, {"limits.yaml": LOW_DEFAULT_LIMIT})

        assert verdicts_of(check())["Pod/a/p"] == "rejected"


@pytest.mark.parametrize("value", ['"\\ud800"', "1" + "0" * 30])
def test_a_value_that_the_cache_cannot_hold_is_judged_as_without_it(value):
    odd = f"""{{"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass",
        "metadata": {{"name": "w"}}, "value": 1, "description": {value}}}"""
    with folder_with(FLAVORS | {"odd.json": odd}):
        assert check().verdicts == check().verdicts == check(cache=False).verdicts
