"""A cluster's own policy, as a qlint plugin."""

from collections.abc import Iterator

from qlint.plugin import Analysis, Mark, Problem, rule

_QUEUE = """
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: vision, labels: %s}
"""


@rule(
    name="house-queue-owner",
    severity="warning",
    summary="A ClusterQueue does not say who owns it.",
    why="When a queue runs full, whoever is on call needs to know which team to ask.",
    failing=_QUEUE % "{}",
    passing=_QUEUE % "{owner: vision-team}",
    options={"label": "owner"},
)
def queue_owner(cluster: Analysis, label: str) -> Iterator[Problem]:
    for queue in cluster.objects("kueue.x-k8s.io", "ClusterQueue"):
        if label not in queue.labels:
            yield Problem(
                f"{queue.ref.title} has no label {label}",
                at=Mark(queue, ("metadata", "name"), "nobody answers for this queue"),
            )
