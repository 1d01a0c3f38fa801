"""Volcano Jobs, and the Jobs that a CronJob makes."""

from collections.abc import Sequence

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import count_or, map_at, text_at
from qlint.core.manifests import Manifest
from qlint.kube.pods import parse_template
from qlint.kube.requests import pod_requests
from qlint.volcano.amounts import counted, total_of
from qlint.volcano.checks.jobs import job_faults
from qlint.volcano.gang import Gang, Members
from qlint.volcano.tasks import Task, job_minimum, parse_tasks
from qlint.volcano.workloads.draft import Draft, Surroundings, queue_name

# A CronJob adds a dash and the minute of the run.
_CRON_SUFFIX = 9


def job_gang(job: Manifest, around: Surroundings) -> Gang:
    cron = job.ref.kind == kinds.VOLCANO_CRON_JOB
    path: KeyPath = ("spec", "jobTemplate", "spec") if cron else ("spec",)
    spec, namespace, installation = map_at(job.data, *path), job.ref.namespace, around.installation
    tasks = parse_tasks(spec, path)
    mutated = installation.runs("/jobs/mutate", namespace)
    draft = Draft(job, job_minimum(spec, tasks) if mutated else count_or(0, spec, "minAvailable"), around)
    scheduler = text_at(spec, "schedulerName") or (installation.scheduler_names[0] if mutated else "")
    optional = {task.name for task in tasks if task.minimum == 0}
    priced = []
    for task in tasks:
        template = parse_template(map_at(task.data, "template"), (*task.path, "template"))
        members = draft.add(
            job,
            template,
            task.replicas,
            (*task.path, "replicas"),
            role=task.name,
            scheduler=template.scheduler_name or scheduler,
            class_path=None if template.priority_class else (*path, "priorityClassName"),
            late=_must_wait(task, optional),
        )
        priced.append((members, task.minimum if isinstance(task.minimum, int) else 0))
    if cron and installation.runs("/jobs/validate", namespace):
        draft.holds += job_faults(job, spec, path, _CRON_SUFFIX)
    return draft.finish(
        "cron-job" if cron else "job",
        queue_name(job, (*path, "queue"), namespace),
        (*path, "minAvailable"),
        _min_resources(priced, draft.minimum),
        text_at(spec, "priorityClassName"),
        {task.name: task.minimum for task in tasks},
    )


def _must_wait(task: Task, optional: set[str]) -> bool:
    """A task that needs no Pods counts as ready from the start."""
    if not task.depends_on:
        return False
    ready = [name in optional for name in task.depends_on]
    return not (any(ready) if text_at(task.data, "dependsOn", "iteration") == "any" else all(ready))


def _min_resources(tasks: Sequence[tuple[Members, int]], minimum: int) -> dict[str, int]:
    """The Job controller prices the templates as written, so a limit without a request costs nothing."""
    ranked = sorted(tasks, key=lambda task: -task[0].rank if task[0].template.priority_class else 0)
    if minimum < sum(least for _, least in tasks):
        ranked = [(members, 0) for members, _ in ranked]
    left = minimum - sum(least for _, least in ranked)
    lots = []
    for members, least in ranked:
        more = max(min(left, members.count - least), 0)
        left -= more
        lots.append((counted(pod_requests(members.template, limits_fill=False)), least + more))
    return total_of(lots)
