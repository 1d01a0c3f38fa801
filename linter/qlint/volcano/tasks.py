"""The tasks of a Volcano Job, with the defaults that its mutating webhook fills in."""

from msgspec import Struct

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import count_at, count_or, maps_at, text_at, texts_at
from qlint.core.unknown import Count


class Task(Struct, frozen=True, eq=False):
    name: str
    replicas: Count
    minimum: Count
    depends_on: tuple[str, ...]
    data: Data
    path: KeyPath


def parse_tasks(spec: Data, path: KeyPath) -> list[Task]:
    tasks = []
    for index, data in enumerate(maps_at(spec, "tasks")):
        replicas, minimum = count_or(0, data, "replicas"), count_at(data, "minAvailable")
        if minimum is None:
            partitions = count_or(0, data, "partitionPolicy", "minPartitions")
            minimum = (
                replicas
                if partitions == 0
                else partitions * count_or(1, data, "partitionPolicy", "partitionSize")
            )
        name = text_at(data, "name") or f"default{index}"
        depends_on = texts_at(data, "dependsOn", "name")
        tasks.append(Task(name, replicas, minimum, depends_on, data, (*path, "tasks", index)))
    return tasks


def job_minimum(spec: Data, tasks: list[Task]) -> Count:
    """`minAvailable`. Left out or 0, it is the sum of the tasks' minimums."""
    written = count_or(0, spec, "minAvailable")
    if written != 0:
        return written
    return sum(task.minimum for task in tasks)
