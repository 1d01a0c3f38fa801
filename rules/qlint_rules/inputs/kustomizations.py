from collections.abc import Iterator

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import list_at, maps_at, text_at
from qlint.plugin import Inputs, Mark, Problem, input_rule
from qlint.read.notices import NotDeployed, Renamed
from qlint_rules._notices import notices
from qlint_rules.inputs._examples import FLAVOR, QUEUES

_NAMING_FIELDS: dict[str, dict[KeyPath, str]] = {
    "LocalQueue": {("spec", "clusterQueue"): "ClusterQueue"},
    "ClusterQueue": {("spec", "cohortName"): "Cohort", ("spec", "cohort"): "Cohort"},
    "Cohort": {("spec", "parentName"): "Cohort"},
    "ResourceFlavor": {("spec", "topologyName"): "Topology"},
    "Queue": {("spec", "parent"): "Queue"},
    "NamespaceQueue": {("spec", "parent"): "NamespaceQueue"},
}
_QUEUE_LABEL: KeyPath = ("metadata", "labels", "kueue.x-k8s.io/queue-name")


def _listing(resources: str) -> dict[str, str]:
    return {
        "kustomization.yaml": f"resources: [{resources}]\n",
        "gpu.yaml": FLAVOR,
        "cpu.yaml": FLAVOR.replace("gpu", "cpu"),
    }


def _prefixed(cluster_queue: str) -> dict[str, str]:
    return {
        "kustomization.yaml": "namePrefix: prod-\nresources: [queues.yaml]\n",
        "queues.yaml": QUEUES % cluster_queue,
    }


@input_rule(
    name="file-not-deployed",
    severity="warning",
    summary="A file of queues lies among those of a kustomization, and no kustomization lists it.",
    why="""
        kustomize reads only what it is told to, so this file and every edit to it never reach the cluster.
        List it under `resources`, or move it away. Files that hold only workloads are not reported: those
        are often samples that are applied by hand.
    """,
    failing=_listing("gpu.yaml"),
    passing=_listing("gpu.yaml, cpu.yaml"),
)
def file_not_deployed(inputs: Inputs) -> Iterator[Problem]:
    for notice in notices(inputs, NotDeployed):
        first, more = notice.objects[0], len(notice.objects) - 1
        subject = f"{first} and {more} more are" if more else f"{first} is"
        yield Problem(
            f"{notice.span.file} is in no kustomization, so {subject} not deployed",
            Mark(notice.span),
            related=[Mark(notice.kustomization, label="not listed here")],
        )


@input_rule(
    name="reference-not-renamed",
    severity="note",
    summary="`namePrefix` or `nameSuffix` renames a queue object, and a reference keeps the old name.",
    why="""
        kustomize updates references only between the built-in kinds. It renames a ClusterQueue or a
        ResourceFlavor, and leaves `spec.clusterQueue`, flavor names and queue labels as they are. This note
        explains why an object that is plainly in the files is then not found.

        Teach kustomize the field with a `nameReference` entry under `configurations`, or write the full name.
    """,
    failing=_prefixed("team"),
    passing=_prefixed("prod-team"),
    example_scope="partial",
)
def reference_not_renamed(inputs: Inputs) -> Iterator[Problem]:
    renamed = {(each.root, each.kind, each.written): each for each in notices(inputs, Renamed)}
    if not renamed:
        return
    for document in inputs.documents:
        renamed.pop(
            (document.root or "", document.data["kind"], text_at(document.data, "metadata", "name")), None
        )
    for document in inputs.documents:
        for path, kind in _references(document.data):
            if notice := renamed.pop((document.root or "", kind, text_at(document.data, *path)), None):
                holder = f"{document.data['kind']} {text_at(document.data, 'metadata', 'name')}"
                yield Problem(
                    f"kustomize renames {kind} {notice.written} to {notice.rendered}, "
                    f"but {holder} still names {notice.written}",
                    Mark(document.origin.locate(path), label="not renamed"),
                    related=[Mark(notice.span, label=f"renames the {kind}")],
                )


def _references(data: Data) -> Iterator[tuple[KeyPath, str]]:
    yield from _NAMING_FIELDS.get(
        data["kind"], {_QUEUE_LABEL: "LocalQueue", ("spec", "queue"): "Queue"}
    ).items()
    for index, group in enumerate(maps_at(data, "spec", "resourceGroups")):
        for flavor in range(len(list_at(group, "flavors"))):
            yield ("spec", "resourceGroups", index, "flavors", flavor, "name"), "ResourceFlavor"
