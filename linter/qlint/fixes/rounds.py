"""Apply fixes in memory, a round at a time, until no more can be applied."""

import gc
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from qlint.core.documents import Span
from qlint.core.errors import QlintError
from qlint.core.outcomes import Verdict
from qlint.engine import Run, run
from qlint.fixes.budget import Budget
from qlint.fixes.check import attach_fixes
from qlint.fixes.files import Files
from qlint.fixes.verdicts import is_broken
from qlint.gathering import Request
from qlint.read.files import EntryKind, FileSource
from qlint.read.sources import Overlay
from qlint.report.findings import Finding
from qlint.report.report import Report

MOST_ROUNDS = 25
BUDGET_SCALE = 25
"""Whoever asks for fixes will wait longer for them than a commit hook should."""


class Rewrite(NamedTuple):
    old: bytes
    new: bytes


class Mended(NamedTuple):
    files: Mapping[str, Rewrite]
    applied: Sequence[Finding]
    """Each was mended by its first fix. Its place is that of the round in which it was found."""
    left: Report
    """What a check of the new files finds, with the fixes that were not applied."""
    cut_short: bool


class _Unchanging:
    """Gives each file as it was when first read, so that edits are made to the text that was checked."""

    def __init__(self, source: FileSource) -> None:
        self._source = source
        self._contents: dict[str, bytes] = {}

    def kind(self, path: str) -> EntryKind | None:
        return self._source.kind(path)

    def entries(self, folder: str) -> dict[str, EntryKind]:
        return self._source.entries(folder)

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            self._contents[path] = self._source.read(path)
        return self._contents[path]


def mend(request: Request, *, unsafe: bool) -> Mended:
    """Fixes that overlap wait for the next round, in which they are found and checked afresh."""
    files: dict[str, bytes] = {}
    applied: list[Finding] = []
    source = _Unchanging(request.source)
    request = replace(request, source=source)
    current, budget = _complete_run(request, files), Budget(BUDGET_SCALE)
    for _ in range(MOST_ROUNDS):
        batch = _apart(attach_fixes(current, budget, safe_only=not unsafe, most=1).findings)
        while batch:
            edits = dict.fromkeys(edit for finding in batch for edit in finding.fixes[0].edits)
            changed = files | Files(current.request.source).edited(edits)
            after = _complete_run(request, changed)
            if not _breaks_a_verdict(current.report, after.report, batch):
                files, current = changed, after
                applied += batch
                break
            batch = batch[: len(batch) // 2]  # Each works alone, and some do not together.
        if not batch:
            break
        gc.collect()  # The command line switches the collector off, and each round leaves whole analyses.
    rewrites = {file: Rewrite(source.read(file), new) for file, new in sorted(files.items())}
    return Mended(rewrites, applied, attach_fixes(current), budget.ran_short or bool(batch))


def _complete_run(request: Request, files: Mapping[str, bytes]) -> Run:
    finished = run(replace(request, source=Overlay(request.source, files)) if files else request)
    if finished.report.failures:
        raise QlintError(
            "\n".join([*finished.report.failures, "the run was incomplete, so nothing was changed"])
        )
    return finished


def _apart(findings: Sequence[Finding]) -> list[Finding]:
    """Those whose fixes are the same or do not touch. What a note reports may be meant, so it stays."""
    chosen: list[Finding] = []
    taken: dict[str, list[Span]] = {}
    seen = set()
    for finding in findings:
        if not finding.fixes or finding.severity == "note":
            continue
        fresh = [edit for edit in finding.fixes[0].edits if edit not in seen]
        if not any(_touch(edit.span, span) for edit in fresh for span in taken.get(edit.span.file, ())):
            chosen.append(finding)
            seen.update(fresh)
            for edit in fresh:
                taken.setdefault(edit.span.file, []).append(edit.span)
    return chosen


def _touch(one: Span, other: Span) -> bool:
    last_start = max((one.line, one.column), (other.line, other.column))
    return last_start <= min((one.end_line, one.end_column), (other.end_line, other.end_column))


def _breaks_a_verdict(before: Report, after: Report, batch: Sequence[Finding]) -> bool:
    meant = {name for finding in batch for name in (finding.object, *finding.affects)}
    now = _verdicts(after)
    return any(
        is_broken(verdict, now.get(key), meant=key[2] in meant) for key, verdict in _verdicts(before).items()
    )


def _verdicts(report: Report) -> dict[tuple[str, str, str, int], Verdict]:
    """By cluster, file, object, and how many of that name came before it."""
    earlier: Counter[tuple[str, str, str]] = Counter()
    verdicts = {}
    for row in report.verdicts:
        key = row.cluster, row.file, row.object
        verdicts[*key, earlier[key]] = row.verdict
        earlier[key] += 1
    return verdicts
