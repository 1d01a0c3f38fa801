import pytest

from tests.support import edit_file, run_cli, run_json

ORDER = ("platform", "teams/vision", "teams/speech")


@pytest.fixture
def text(sound):
    return run_cli("simulate", *ORDER, cwd=sound).out


def test_the_timeline_says_who_borrows_and_who_preempts_under_which_policy(text):
    assert (
        "admitted   RayCluster vision/segment in vision, on cpu-nodes and h100-nodes, borrowing 4 nvidia"
        in text
    )
    assert (
        "preempted  RayCluster vision/segment in vision, by Job speech/finetune under reclaimWithinCohort"
        in text
    )


def test_a_waiting_workload_is_told_why(text):
    assert "RayCluster vision/segment in vision needs 12 nvidia.com/gpu on h100-nodes, with 8 free" in text


def test_usage_is_drawn_against_own_quota_and_ceiling(text):
    assert "nvidia.com/gpu on h100-nodes 8 8 12 [###########.....]" in " ".join(text.split())


def test_json_has_the_verdicts_and_the_events(sound):
    report = run_json("simulate", *ORDER, cwd=sound)

    assert [(event["action"], event["object"]) for event in report["timeline"]] == [
        ("admitted", "RayCluster/vision/segment"),
        ("preempted", "RayCluster/vision/segment"),
        ("admitted", "Job/speech/finetune"),
    ]
    assert [row["object"] for row in report["verdicts"] if row["verdict"] == "waiting"] == [
        row["object"] for row in report["waiting"]
    ]


def test_the_help_says_how_to_dump_a_cluster():
    assert "kubectl get" in run_cli("simulate", "--help").out


def test_a_ceiling_far_above_the_own_quota_is_cut_off(sound):
    edit_file(sound / "platform/vision.yaml", "nominalQuota: 96", "nominalQuota: 9600")

    assert "cpu on h100-nodes 16 96 9696 [#---............>" in " ".join(
        run_cli("simulate", cwd=sound).out.split()
    )
