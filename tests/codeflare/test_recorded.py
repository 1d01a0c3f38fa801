"""What the real SDK sent, or raised, against what qlint makes of the same script."""

import json
from pathlib import Path

import pytest

from tests.support import SHARED, folder_with, run_cli


def cases_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


OWN = {case["name"]: case for case in cases_in(Path(__file__).with_name("sdk.jsonl"))}


def run(command, case):
    files = {"launch.py": case["python"].encode(), "cluster.yaml": case["manifests"].encode()}
    with folder_with(files | dict.fromkeys(case.get("files", ()), b"")):
        finished = run_cli(
            command, "--format", "json", "--scope", "complete", "--namespace", case["contextNamespace"]
        )
    assert finished.status in (0, 1), finished.err
    return json.loads(finished.out)


def group_summary(group):
    template = group["template"]
    counts = {key: group[key] for key in ("minReplicas", "maxReplicas") if key in group}
    return {
        "name": group.get("groupName", "head"),
        "replicas": group.get("replicas", 1),
        "resources": template["spec"]["containers"][0]["resources"],
        "tolerations": template["spec"].get("tolerations", []),
        "nodeSelector": template["spec"].get("nodeSelector", {}),
        **counts,
        **template.get("metadata", {}),
    }


def summary(obj):
    """In the form in which the cases were recorded."""
    spec = obj["spec"]
    cluster = spec.get("rayClusterSpec", spec)
    groups = [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]] if "headGroupSpec" in cluster else []
    found = {"kind": obj["kind"], "labels": {}, **obj["metadata"], "groups": list(map(group_summary, groups))}
    found["autoscaling"] = cluster.get("enableInTreeAutoscaling", False)
    if obj["kind"] == "RayJob":
        submitter = spec.get("submitterPodTemplate")
        found |= {
            "clusterSelector": spec.get("clusterSelector", {}),
            "shutdownAfterJobFinishes": spec["shutdownAfterJobFinishes"],
            "submitterPodTemplate": submitter
            and {"resources": submitter["spec"]["containers"][0].get("resources", {})},
        }
    return found


def assert_agrees(case):
    findings = [each for each in run("check", case)["findings"] if each["file"] == "launch.py"]
    raising = [each for each in findings if "raises" in each["message"]]
    if "raises" in case:
        assert raising
        assert all(each["rule"].startswith("codeflare-") and each["severity"] != "note" for each in raising)
    else:
        sent = [each for each in run("render", case)["items"] if each["apiVersion"] == "ray.io/v1"]
        assert list(map(summary, sent)) == [case["generated"]]
        assert raising == []


@pytest.mark.parametrize("name", OWN)
def test_recorded_case(name):
    assert_agrees(OWN[name])


@pytest.mark.shared
def test_the_cases_that_quote_the_guide():
    cases = [case for case in cases_in(SHARED / "conformance/codeflare/sdk.jsonl") if "guide" in case["name"]]

    assert cases
    for case in cases:
        assert_agrees(case)
