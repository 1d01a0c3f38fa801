"""Reports made by hand, so that formats are tested apart from any rule's wording."""

from qlint.core.documents import Span
from qlint.report.findings import Finding, Fix, Place, TextEdit
from qlint.report.report import ClusterSummary, Report
from qlint.report.verdicts import ObjectVerdict

QUOTA = Span("queues.yaml", 27, 17, 27, 18)


def finding(**changes):
    fields = {
        "rule": "exceeds-capacity",
        "severity": "error",
        "message": "Job a/train can never be admitted",
        "object": "Job/a/train",
        "path": ("spec", "gpus"),
        "place": Place(Span("job.yaml", 9, 9, 9, 10), "3 pods need 12", "  gpus: 4"),
        "related": (Place(QUOTA, "at most 8", "  nominalQuota: 8"),),
        "notes": ("cpu is ruled out",),
        "clusters": (".",),
        "fixes": (Fix("raise the quota to 12", (TextEdit(QUOTA, "12"),)),),
    }
    return Finding(**fields | changes)


def report(*findings, **more):
    verdict = ObjectVerdict(
        object="Job/a/train", api_version="batch/v1", cluster=".", file="job.yaml", line=1, verdict="blocked"
    )
    cluster = ClusterSummary(".", ("job.yaml", "queues.yaml"), ("Kueue 0.19",))
    return Report(findings=findings, verdicts=(verdict,), clusters=(cluster,), **more)
