"""LeaderWorkerSet, which has a Workload for each replica."""

from collections.abc import Iterator

from qlint.core.fields import count_or
from qlint.core.kinds import Kind
from qlint.kueue.job import Job, JobKind, Role
from qlint.kueue.refusals import JobSpecInvalid, KueueRefusal

_GROUP = ("spec", "leaderWorkerTemplate")
_REPLICAS = ("spec", "replicas")
_MOST_REPLICAS = 1_000_000


def _roles(job: Job) -> list[Role]:
    workers, size_path = (*_GROUP, "workerTemplate"), (*_GROUP, "size")
    size = count_or(1, job.manifest.data, *size_path)
    if job.value(*_GROUP, "leaderTemplate") is None:
        return [job.role("main", workers, size, size_path)]
    return [
        job.role("leader", (*_GROUP, "leaderTemplate")),
        job.role("worker", workers, size + -1, size_path),
    ]


def _refusals(job: Job) -> Iterator[KueueRefusal]:
    replicas = job.value(*_REPLICAS)
    if isinstance(replicas, int) and not 0 <= replicas <= _MOST_REPLICAS:
        detail = f"replicas is {replicas}, and must be from 0 to {_MOST_REPLICAS:,}"
        yield JobSpecInvalid(subject=job.manifest, path=_REPLICAS, detail=detail)


JOB_KINDS = (
    JobKind(
        kind=Kind("leaderworkerset.x-k8s.io", "LeaderWorkerSet"),
        framework="leaderworkerset.x-k8s.io/leaderworkerset",
        roles=_roles,
        refusals=_refusals,
        suspend_path=None,
        takes_prebuilt=False,
        copies_path=_REPLICAS,
    ),
)
