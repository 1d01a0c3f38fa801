import json

import pytest

from tests.support import folder_with, run_cli
from tests.tools.support import run_tool

FAMILIES = [
    *(("generate-kueue", family) for family in ("check", "packing", "tas", "simulate", "fair")),
    *(("generate-volcano", family) for family in ("check", "simulate")),
]


def generate(command, family, seed, count):
    result = run_tool(command, family, "--seed", seed, "--count", count)
    assert result.exit_code == 0
    return [json.loads(line) for line in result.output.splitlines()]


@pytest.mark.parametrize(("command", "family"), FAMILIES)
def test_the_seed_alone_decides_each_case(command, family):
    cases = generate(command, family, 7, 4)

    assert len({case["name"] for case in cases}) == 4
    assert generate(command, family, 7, 2) == cases[:2]
    assert generate(command, family, 8, 1)[0]["manifests"] != cases[0]["manifests"]


@pytest.mark.parametrize(("command", "family"), FAMILIES)
def test_qlint_settles_every_generated_object(command, family):
    for case in generate(command, family, 11, 4):
        with folder_with({"case.yaml": case["manifests"].encode()}):
            finished = run_cli(case["command"], "--format", "json", "--scope", "complete", "case.yaml")

        assert finished.status in (0, 1), finished.err
        verdicts = {row["verdict"] for row in json.loads(finished.out)["verdicts"]}
        assert verdicts
        assert "unknown" not in verdicts
