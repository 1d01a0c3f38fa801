"""The recorded manifests, damaged field by field, through every command.

`QLINT_FUZZ_ROUNDS` makes the run longer, and `QLINT_FUZZ_SEED` another one.
"""

import json
import os
import random
import traceback
from pathlib import Path

import pytest
import yaml

from qlint.read import yaml_events
from qlint.read.yaml_documents import parse_text
from tests.conformance.cases import FAULTY, SUITES, own_cases
from tests.support import commit_all, run_cli

ROUNDS = int(os.environ.get("QLINT_FUZZ_ROUNDS", "150")) // 10
SEED = os.environ.get("QLINT_FUZZ_SEED", "1")
MISSING = object()
ODD_VALUES = [
    *(MISSING, MISSING, MISSING, None, True, [], {}, [None], [[]], [{}], {"a": {"b": 1}}, ["x", "x"]),
    *(0, -1, 1, 0.5, 2**31 - 1, 2**31, 10**18, 10**30, 1e300, -(2**63)),
    *("", " ", "0", "-1", "1m", "true", "1e400", "1e999999", "9" * 200, "8Ei", "x" * 5000, "*", "a/b/c", "²"),
    *(
        "root",
        "default",
        "cluster/root",
        "namespace/",
        "pods",
        "\x1b[2J\n`|<b>",
        "${X}",
        "${X}",
        "{{ .x }}",
        "a-<x>",
    ),
]


def slots(objects):
    pending = list(objects)
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])


def mutated(case, dice):
    """The text, and the name of one of its objects."""
    objects = json.loads(json.dumps([each.data for each in parse_text(case["manifests"], "case.yaml")]))
    name = dice.choice(objects).get("metadata", {}).get("name", "none")
    for _ in range(dice.choice((1, 1, 2, 3))):
        # Late objects are the workloads, which have more to go wrong.
        holder, key = dice.choice(list(slots([dice.choice(objects + objects[-2:] * 2)])))
        other_holder, other_key = dice.choice(list(slots(objects)))
        value = dice.choice([*ODD_VALUES, *[other_holder[other_key]] * 4])
        if value is MISSING:
            del holder[key]
        elif isinstance(key, str) and isinstance(value, str) and dice.random() < 0.15:
            holder[value[:300]] = holder.pop(key)
        else:
            holder[key] = json.loads(json.dumps(value))
    return yaml.dump_all(objects, Dumper=yaml.CSafeDumper, sort_keys=False), str(name)


def run_all_commands(name, flags, dice, monkeypatch):
    def output(*arguments, statuses=(0, 1)):
        finished = run_cli(*arguments, *flags)
        assert finished.status in statuses, finished.err
        assert "internal error" not in finished.err, finished.err
        assert "could not be checked" not in finished.out, finished.out.partition("could not be checked")[2][
            :200
        ]
        return finished.out

    checked = output("check", "--format", "json")
    report = json.loads(checked)
    named = {name for finding in report["findings"] for name in (finding["object"], *finding["affects"])}
    assert {row["object"] for row in report["verdicts"] if row["verdict"] in FAULTY} <= named, "no finding"
    with monkeypatch.context() as patch:
        patch.setattr(yaml_events, "CParser", None)
        assert output("check", "--format", "json") == checked, "the parsers differ"
    output("check", "--format", dice.choice(("text", "github", "junit", "markdown", "sarif")))
    output("simulate", "--format", dice.choice(("text", "json")))
    output("capacity", "--format", dice.choice(("text", "json")))
    output("graph", "--format", dice.choice(("text", "mermaid", "dot")))
    output("render", "--format", dice.choice(("yaml", "json")))
    output("diff", "--format", dice.choice(("text", "json", "markdown")))
    output("explain", name, statuses=(0, 1, 2))
    output("explain", "manifests.yaml", statuses=(0, 1, 2))
    output("fix", "--unsafe")


@pytest.mark.parametrize("suite", SUITES)
def test_no_command_breaks_down(suite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cases = [case for case in own_cases(suite) if len(case["manifests"]) < 12_000]
    crashes = {}
    for number in range(ROUNDS):
        dice = random.Random(f"{SEED}/{suite}/{number}")
        case = dice.choice(cases)
        Path("manifests.yaml").write_bytes(case["manifests"].encode())
        commit_all()
        text, name = mutated(case, dice)
        Path("manifests.yaml").write_text(text)
        flags = ("--scope", dice.choice(("complete", "complete", "auto", "partial")), "--no-cache")
        try:
            run_all_commands(name, flags, dice, monkeypatch)
        except Exception as error:
            kept = tmp_path.with_name(f"{suite}-{number}.yaml")
            kept.write_text(text)
            where = traceback.extract_tb(error.__traceback__)[-1]
            crashes.setdefault(f"{where.name}:{where.lineno}: {error!r}"[:300], f"{kept} {flags[1]}")

    assert not crashes, "\n".join(f"{crash}\n    {source}" for crash, source in crashes.items())
