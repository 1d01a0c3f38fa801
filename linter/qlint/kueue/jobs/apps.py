"""Deployment, whose Pods are queued one by one, and StatefulSet, which is queued whole."""

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.fields import count_or
from qlint.kueue.job import Job, JobKind, Role

_TEMPLATE = ("spec", "template")


def _roles(job: Job) -> list[Role]:
    return [job.role("main", _TEMPLATE, count_or(1, job.spec, "replicas"), ("spec", "replicas"))]


_STATEFUL_SET = JobKind(
    kind=kinds.STATEFUL_SET,
    framework="statefulset",
    roles=_roles,
    suspend_path=None,
    built_in=True,
    takes_prebuilt=False,
    topology_checks="none",
    pod_template=_TEMPLATE,
)
JOB_KINDS = (
    _STATEFUL_SET,
    replace(_STATEFUL_SET, kind=kinds.DEPLOYMENT, framework="deployment", queued_by_pod=True),
)
