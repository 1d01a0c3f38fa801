import pytest

from qlint.kube.nodes import pods_that_fit
from qlint.kube.pods import parse_template
from qlint.kube.quantities import ONE
from qlint.kube.requests import pod_requests, request_path


def asking(cpu, field="requests", **more):
    return {"resources": {field: {"cpu": cpu}}, **more}


@pytest.mark.parametrize(
    ("spec", "cpus"),
    [
        ({"containers": [asking(1), asking(2, "limits")]}, 3),
        ({"containers": [asking(1)], "initContainers": [asking(5)]}, 5),
        ({"containers": [asking(1)], "initContainers": [asking(2, restartPolicy="Always"), asking(5)]}, 7),
        ({"containers": [asking(1)], "initContainers": [asking(5), asking(2, restartPolicy="Always")]}, 5),
        ({"containers": [asking(1)], **asking(4), "overhead": {"cpu": 1}}, 5),
        ({"containers": [asking(1)], **asking(4, "limits")}, 1),
    ],
)
def test_the_pod_formula(spec, cpus):
    assert pod_requests(parse_template({"spec": spec}, ())) == {"cpu": cpus * ONE}


def test_a_request_is_traced_to_its_largest_part():
    template = parse_template({"spec": {"containers": [asking(1), asking(2, "limits")]}}, ("template",))

    assert request_path(template, "cpu") == (
        "template",
        "spec",
        "containers",
        1,
        "resources",
        "limits",
        "cpu",
    )
    assert request_path(template, "memory") == ("template", "spec")


def test_the_scarcest_resource_says_how_many_pods_fit():
    assert pods_that_fit({"cpu": 9 * ONE, "pods": 110 * ONE}, {"cpu": 2 * ONE}) == 4
    assert pods_that_fit({"cpu": 9 * ONE, "pods": 3 * ONE}, {"cpu": 2 * ONE}) == 3
    assert pods_that_fit({"cpu": 9 * ONE}, {"nvidia.com/gpu": ONE}) == 0
    assert pods_that_fit({"cpu": 9 * ONE}, {}) is None
