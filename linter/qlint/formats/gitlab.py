"""GitLab's code quality report."""

import json

from qlint.formats.escaping import printable
from qlint.formats.forges import fingerprints, repository_path
from qlint.formats.terminal import Style
from qlint.report.report import Report

_SEVERITIES = {"error": "critical", "warning": "minor", "note": "info"}


def render(report: Report, style: Style) -> str:
    entries = [
        {
            # GitLab does not show `check_name`.
            "description": printable(f"{finding.rule}: {finding.message}"),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {"path": repository_path(finding.file), "lines": {"begin": finding.line}},
        }
        for finding, fingerprint in zip(report.findings, fingerprints(report.findings), strict=True)
    ]
    return json.dumps(entries, indent=2) + "\n"
