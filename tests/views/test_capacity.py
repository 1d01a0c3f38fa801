from tests.support import run_cli, run_json


def test_rows_give_what_is_owned_the_most_and_the_limit(sound):
    rows = {
        (row["object"], row.get("flavor"), row["resource"]): (row["own"], row["max"], row["limitedBy"])
        for row in run_json("capacity", "platform", "teams/weather", cwd=sound)["capacity"]
    }

    assert rows["ClusterQueue/vision", "h100-nodes", "nvidia.com/gpu"] == ("8", "12", "ClusterQueue/vision")
    assert rows["ClusterQueue/vision", "cpu-nodes", "memory"] == ("128Gi", "256Gi", "Cohort/research")
    assert rows["NamespaceQueue/weather/nightly", None, "cpu"][1:] == (
        "128",
        "NamespaceQueue/weather/nightly",
    )


def test_text_names_the_limit_and_the_queues_that_are_left_out(faulty):
    finished = run_cli("capacity", cwd=faulty)

    assert finished.status == 0
    assert "h100-nodes nvidia.com/gpu 8 12 its borrowingLimit" in " ".join(finished.out.split())
    assert "Left out as not-ready: ClusterQueue speech." in finished.out


def test_queues_with_equal_tables_are_shown_once(sound):
    assert "ClusterQueues speech and vision\n" in run_cli("capacity", cwd=sound).out
