"""What was found, checked, skipped and assumed, in sentences."""

from collections import Counter
from typing import get_args

from qlint.core.options import SEVERITIES
from qlint.core.outcomes import Verdict
from qlint.core.wording import counted, listed
from qlint.report.report import Report

_MOST_SKIPPED_REASONS = 8


def severity_counts(report: Report, adjective: str = "") -> list[str]:
    found = Counter(finding.severity for finding in report.findings)
    return [counted(found[severity], adjective + severity) for severity in SEVERITIES if found[severity]]


def tally(report: Report) -> str:
    parts = severity_counts(report)
    hidden = [
        f"{number:,} {how}"
        for number, how in ((report.suppressed, "suppressed"), (report.baselined, "in the baseline"))
        if number
    ]
    aside = f" ({', '.join(hidden)})" if hidden else ""
    if parts:
        return f"Found {listed(parts)}{aside}."
    if report.failures:
        return "The run broke down, so nothing can be concluded."
    if report.verdicts:
        return f"Found no problems{aside}."
    files = counted(report.files_seen, "file")
    return f"Nothing was checked: no queue, and no workload that uses one, was read from {files}."


def coverage(report: Report, *, verbose: bool = False) -> list[str]:
    lines = [_checked(report)] if report.verdicts else []
    return [*lines, *_unknown(report, verbose), *skipped_lines(report, verbose=verbose), *assumptions(report)]


def assumptions(report: Report) -> list[str]:
    assumed = dict.fromkeys(line for cluster in report.clusters for line in cluster.assumptions)
    return [f"Judged for {line}." for line in assumed]


def _checked(report: Report) -> str:
    verdicts = Counter(each.verdict for each in report.verdicts)
    parts = ", ".join(f"{verdicts[name]:,} {name}" for name in get_args(Verdict) if verdicts[name])
    clusters = f" and {counted(len(report.clusters), 'cluster')}" if len(report.clusters) > 1 else ""
    files = counted(len({file for cluster in report.clusters for file in cluster.files}), "file")
    return f"Checked {counted(len(report.verdicts), 'object')} in {files}{clusters}: {parts}."


def _unknown(report: Report, verbose: bool) -> list[str]:
    unknown = list(
        dict.fromkeys((row.object, row.reason) for row in report.verdicts if row.verdict == "unknown")
    )
    lines = [f"Unknown: {name}: {reason}." for name, reason in unknown]
    if verbose or len(lines) <= 2:
        return lines
    return [lines[0], f"--verbose says what is missing for {len(lines) - 1:,} more."]


def skipped_lines(report: Report, *, verbose: bool = False) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for skipped in report.skipped:
        by_reason.setdefault(skipped.reason, []).append(skipped.path)
    most = len(report.skipped) if verbose else 3
    lines = [f"Skipped {listed(paths, most=most)}: {reason}." for reason, paths in by_reason.items()]
    if not verbose and len(lines) > _MOST_SKIPPED_REASONS:
        lines[_MOST_SKIPPED_REASONS:] = ["More was skipped; --verbose lists it."]
    if lines and report.fail_on_skipped:
        lines.append("That fails the run, as --fail-on-skipped asks.")
    return lines
