"""All that one run found."""

from typing import Literal

from msgspec import Struct

from qlint.core.inputs import Skipped
from qlint.core.options import SEVERITIES, Severity
from qlint.report.findings import Finding
from qlint.report.verdicts import ObjectVerdict


class ClusterSummary(Struct, frozen=True):
    name: str
    files: tuple[str, ...]
    assumptions: tuple[str, ...]


class Report(Struct, frozen=True, kw_only=True):
    findings: tuple[Finding, ...] = ()
    """Worst first, then by place."""
    verdicts: tuple[ObjectVerdict, ...] = ()
    clusters: tuple[ClusterSummary, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    files_seen: int = 0
    files_read: int = 0
    suppressed: int = 0
    baselined: int = 0
    failures: tuple[str, ...] = ()
    """Where qlint or a plugin broke down, so that the report is incomplete."""
    fail_on: Severity | Literal["never"] = "error"
    fail_on_skipped: bool = False

    @property
    def exit_status(self) -> int:
        if self.failures:
            return 2
        return int(any(map(self.fails_on, self.findings)) or (self.fail_on_skipped and bool(self.skipped)))

    def fails_on(self, finding: Finding) -> bool:
        return self.fail_on != "never" and finding.rank <= SEVERITIES.index(self.fail_on)
