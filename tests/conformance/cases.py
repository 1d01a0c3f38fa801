"""The recorded cases, and how a report is compared with one. `docs/conformance.md` has the format."""

import json
import re
from functools import cache
from pathlib import Path

from qlint.kube.quantities import parse_quantity, round_up, step_of
from tests.support import SHARED, folder_with, run_cli

FOLDER = Path(__file__).parent / "cases"
SUITES = sorted(path.stem for path in FOLDER.glob("*.jsonl"))
FAULTY = {"rejected", "blocked", "not-ready"}

_DELIBERATE_HOLD = re.compile(r"stopPolicy: .?Hold|active: false|admission-gated-by|CloseQueue|suspend: true")
_DELIBERATE_REASONS = {None, "Stopped", "ClusterQueueIsInactive", "ParentNotReady"}


def _read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


@cache
def own_cases(suite):
    return _read(FOLDER / f"{suite}.jsonl")


@cache
def guide_cases(suite):
    """These quote other projects' guides, so they are not in the repository."""
    path = SHARED / "conformance" / f"{suite}.jsonl"
    return [case for case in _read(path) if "guide" in case["name"]] if path.exists() else []


def run_case(case, command=None):
    """The exit status and the JSON report."""
    flags = ["--format", "json", "--scope", "complete", "--no-cache", *case.get("args", [])]
    with folder_with({"manifests.yaml": case["manifests"].encode()}):
        finished = run_cli(command or case["command"], *flags, "manifests.yaml")
    assert finished.status in (0, 1), finished.err
    return finished.status, json.loads(finished.out)


def is_healthy(case):
    return not any(expected["verdict"] in FAULTY for expected in case["expect"])


def disagreements(case, status, report):
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    named = {name for finding in report["findings"] for name in (finding["object"], *finding["affects"])}
    for expected in case["expect"]:
        wanted, got = _comparable(expected, expected), _comparable(_verdict_for(expected, report), expected)
        if got != wanted:
            yield f"{expected['object']}: {got}, expected {wanted} ({expected.get('said', '')})"
        if expected["verdict"] in FAULTY and expected["object"] not in named:
            yield f"no finding names {expected['object']}"
    if status != bool(errors):
        yield f"exit status {status} with {len(errors)} errors"
    if _owes_an_error(case) and not errors:
        yield "no error"


def _verdict_for(expected, report):
    rows = [
        row
        for row in report["verdicts"]
        if row["object"] == expected["object"] and expected.get("apiVersion") in (None, row["apiVersion"])
    ]
    return rows[-1] if rows else {"verdict": "unmanaged"}


def _comparable(row, expected):
    """`row`, cut down to the keys that the case compares."""
    kept = {key: row.get(key) for key in ("verdict", "reason", "borrowing") if key in expected}
    if "podSets" in expected:
        keys = {key for pod_set in expected["podSets"] for key in pod_set}
        kept["podSets"] = [
            {
                key: _amounts(pod_set.get(key) or {}) if key == "requests" else pod_set.get(key) or None
                for key in keys
            }
            for pod_set in row.get("podSets", [])
        ]
    return kept


def _amounts(requests):
    amounts = {name: round_up(parse_quantity(quantity), step_of(name)) for name, quantity in requests.items()}
    return {name: amount for name, amount in amounts.items() if amount}


def _owes_an_error(case):
    verdicts = {expected["verdict"] for expected in case["expect"]}
    return (
        "rejected" in verdicts
        or ("blocked" in verdicts and not _DELIBERATE_HOLD.search(case["manifests"]))
        or any(expected.get("reason") not in _DELIBERATE_REASONS for expected in case["expect"])
    )
