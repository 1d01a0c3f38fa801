"""Says what Kueue, Volcano and Kubernetes gang scheduling will do with a set of manifests.

`docs/python-api.md` describes these names and `qlint.plugin`. All other modules are internal.
"""

from qlint.api import check
from qlint.core.errors import QlintError
from qlint.core.version import __version__
from qlint.report.findings import Finding
from qlint.report.report import Report
from qlint.report.verdicts import ObjectVerdict

__all__ = ["Finding", "ObjectVerdict", "QlintError", "Report", "__version__", "check"]
