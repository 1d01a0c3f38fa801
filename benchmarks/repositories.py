"""Synthetic GitOps repositories, each with the errors that qlint must find in it."""

import random
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import manifests

TEAMS_PER_GROUP = 20
_TEAMS_PER_FAULT = 50
_TOO_MANY_CPUS = 100


@dataclass(frozen=True)
class Repository:
    files: Mapping[str, str]
    faulty: frozenset[str] = frozenset()
    """The files that get an error."""
    copies: Mapping[str, Path] = field(default_factory=dict)

    def write(self, root: Path) -> Path:
        for name, text in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for name, folder in self.copies.items():
            shutil.copytree(folder, root / name, copy_function=shutil.copyfile)
        return root


def teams(count: int) -> Repository:
    """A team is 10 files, two fifths of their bytes unrelated to queues. Every fourth team uses Volcano."""
    rng = random.Random(1)
    platform = [*manifests.flavors(), manifests.cohort("company")]
    for group in (f"group-{number}" for number in range(-(-count // TEAMS_PER_GROUP))):
        platform += [manifests.cohort(group, "company"), manifests.volcano_queue(group)]
    files, faulty = {"platform.yaml": "---\n".join(platform)}, set()
    for number in range(count):
        team, group = f"team-{number}", f"group-{number // TEAMS_PER_GROUP}"
        sizes = [rng.randint(1, 24) for _ in range(5)]
        if number % _TEAMS_PER_FAULT == 0:
            sizes[-1] = _TOO_MANY_CPUS
            faulty.add(f"teams/{team}/job-3.yaml")
        queued = _volcano_team if number % 4 == 3 else _kueue_team
        own = {**dict(queued(team, group, sizes)), **dict(_unrelated(team, rng))}
        files |= {f"teams/{team}/{name}.yaml": text for name, text in own.items()}
    return Repository(files, frozenset(faulty))


def one_cohort(queues: int) -> Repository:
    files = {"platform.yaml": "---\n".join(manifests.flavors())}
    for number in range(queues):
        team = f"team-{number}"
        own = (
            manifests.namespace(team),
            manifests.kueue_queues(team, "all"),
            manifests.kueue_job(team, 0, 24),
        )
        files[f"teams/{team}.yaml"] = "---\n".join(own)
    return Repository(files)


def one_file(documents: int) -> Repository:
    """Four documents a team."""
    return Repository({"all.yaml": "---\n".join(one_cohort(documents // 4).files.values())})


def contention(queues: int, workloads: int) -> Repository:
    """Several times more work than quota, at three priorities, with preemption on."""
    rng = random.Random(1)
    priorities = {"low": 0, "normal": 10, "high": 20}
    platform = [*manifests.flavors(), *(manifests.priority_class(*each) for each in priorities.items())]
    for number in range(queues):
        team, group = f"team-{number}", f"group-{number // TEAMS_PER_GROUP}"
        platform += [manifests.namespace(team), manifests.kueue_queues(team, group, preempting=True)]
    files = {"platform.yaml": "---\n".join(platform)}
    for number in range(workloads):
        job = manifests.kueue_job(
            f"team-{rng.randrange(queues)}", number, rng.randint(1, 8), rng.choice([*priorities])
        )
        files[f"work/{number:05}.yaml"] = job
    return Repository(files)


def among_unrelated(project: Path, files: int) -> Repository:
    """`project` is the sample of redhat-appstudio/infra-deployments, with its one real fault."""
    rng = random.Random(1)
    others = {
        f"apps/app-{number}/{name}.yaml": text
        for number in range(files // 4)
        for name, text in _unrelated(f"app-{number}", rng)
    }
    fault = "infra/components/kueue/development/queue-config/cluster-queue.yaml"
    return Repository(others, frozenset({fault}), {"infra": project})


def _kueue_team(team: str, group: str, sizes: list[int]) -> Iterator[tuple[str, str]]:
    yield "queues", manifests.kueue_queues(team, group)
    yield "ray", manifests.ray_cluster(team, sizes[0])
    for number, cpu in enumerate(sizes[1:]):
        yield f"job-{number}", manifests.kueue_job(team, number, cpu)


def _volcano_team(team: str, group: str, sizes: list[int]) -> Iterator[tuple[str, str]]:
    upper = manifests.namespace_queue(team, "team", f"cluster/{group}", 256)
    yield "queues", f"{upper}---\n{manifests.namespace_queue(team, 'batch', 'team', 128)}"
    for number, cpu in enumerate(sizes):
        yield f"job-{number}", manifests.volcano_job(team, number, cpu)


def _unrelated(team: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    yield "namespace", manifests.namespace(team)
    for app in ("api", "web"):
        yield app, manifests.service(team, app)
    yield "settings", manifests.config_map(team, [rng.getrandbits(64) for _ in range(40)])
