"""Which cases are still to be recorded, and what becomes of each answer."""

import json
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import yaml

from qlint.core.documents import Data
from tools.cases import read_cases
from tools.errors import ToolError, Unsound
from tools.manifests import load_all

_LONGEST_QUOTE = 300
_CEL_BOILERPLATE = re.compile(r", <nil>: Invalid value: \S+ some validation rules were not checked[^]]*")


def entry(label: str, verdict: str, said: str = "", **more: Any) -> Data:
    """One item of a case's `expect`."""
    said = _CEL_BOILERPLATE.sub("", " ".join(said.split()))
    if len(said) > _LONGEST_QUOTE:
        said = f"{said[:110]} ... {said[-185:]}"
    return {"object": label, "verdict": verdict, **more, **({"said": said} if said else {})}


def compared(entries: list[Data]) -> list[Data]:
    return [{key: value for key, value in each.items() if key != "said"} for each in entries]


class Suite:
    def __init__(self, source: Path, output: Path | None, *, only: str, truth: str, verify: bool) -> None:
        done = {case["name"] for case in read_cases(output)} if output and output.exists() else set()
        try:
            chosen = re.compile(only)
        except re.error as error:
            raise ToolError(f"--only: {error}") from None
        self.cases = [
            case for case in read_cases(source) if chosen.search(case["name"]) and case["name"] not in done
        ]
        for case in self.cases:
            _check_manifests(case, source)
        self.succeeded = 0
        self._output = output
        self._truth = truth
        self._verify = verify
        self._lock = threading.Lock()

    def record(self, case: Data, ask: Callable[[], list[Data]]) -> None:
        try:
            expect = ask()
        except Unsound as error:
            self.leave_out(case, str(error))
            return
        earlier = compared(case.get("expect", []))
        with self._lock:
            if self._verify and compared(expect) != earlier:
                news = [each for each in compared(expect) if each not in earlier]
                click.echo(f"differs {case['name']}: {json.dumps(news)}")
            else:
                self.succeeded += 1
            if self._output:
                with self._output.open("a", encoding="utf-8") as output:
                    print(
                        json.dumps(case | {"truth": f"recorded: {self._truth}", "expect": expect}),
                        file=output,
                    )

    def leave_out(self, case: Data, reason: str) -> None:
        click.echo(f"left out {case['name']}: {reason}")


def _check_manifests(case: Data, source: Path) -> None:
    try:
        documents = load_all(case["manifests"])
    except yaml.YAMLError as error:
        raise ToolError(f"{source}: the manifests of {case['name']} do not parse: {error}") from None
    if not all(isinstance(each, dict) and {"apiVersion", "kind"} <= each.keys() for each in documents):
        raise ToolError(f"{source}: a document of {case['name']} lacks apiVersion or kind")
