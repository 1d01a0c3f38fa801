import pytest

from tests.kueue_workloads.objects import (
    QUEUED,
    QUEUES,
    K,
    cluster_queue,
    controller,
    finding,
    findings,
    fixes,
    flavor,
    job,
    kueue,
    local_queue,
    pod,
    template,
)

URGENT = {K + "priority-class": "urgent"}
CLASS = kueue("WorkloadPriorityClass", "urgent", value=10)
ANNOTATED = local_queue(annotations={K + "default-queue": "true"})

MISPLACED = {
    "annotation": (
        job(spec={"suspend": True}, labels=None, annotations=QUEUED),
        "queue-name as an annotation, where Kueue reads a label, so it is not queued, and nothing resumes it",
        "move queue-name to metadata.labels",
    ),
    "misspelt": (
        job(labels={K + "queue": "main"}),
        "kueue.x-k8s.io/queue, where Kueue reads kueue.x-k8s.io/queue-name, so it is not queued",
        "rename it to kueue.x-k8s.io/queue-name",
    ),
    "another domain": (
        job(labels={"kueue.k8s.io/queue-name": "main"}),
        "kueue.k8s.io/queue-name, where Kueue reads kueue.x-k8s.io/queue-name, so it is not queued",
        "rename it to kueue.x-k8s.io/queue-name",
    ),
    "template of a Job with labels": (
        job(template(labels=QUEUED), labels={"app": "a"}),
        "queue-name only on a pod template, so its Pods are queued one by one and not together",
        "move queue-name to metadata.labels",
    ),
    "priority on the template": (
        job(template(labels=URGENT)),
        "priority-class only on a pod template, so it does not get that priority",
        "move priority-class to metadata.labels",
    ),
    "label for an annotation": (
        job(spec={"parallelism": 4}, labels=QUEUED | {K + "job-min-parallelism": "2"}),
        "job-min-parallelism as a label, where Kueue reads an annotation, so it has no effect",
        "move job-min-parallelism to metadata.annotations",
    ),
}

IN_PLACE = {
    "both places": job(template(labels=QUEUED)),
    "inherited": job(template(labels=QUEUED | URGENT), labels=None),
    "Deployment template": controller(pod_labels=QUEUED | URGENT, labels=None),
    "handed down": controller(labels=QUEUED | URGENT),
    "Volcano's key": job(labels=None, annotations={"scheduling.volcano.sh/queue-name": "main"}),
    "written by Kueue": pod(labels=QUEUED | {K + "local-queue-name": "main", K + "podset": "main"}),
    "priority of an unqueued job": job(template(labels=URGENT), labels={"app": "a"}),
}


@pytest.mark.parametrize(("misplaced", "words", "fix"), MISPLACED.values(), ids=MISPLACED)
def test_misplaced(misplaced, words, fix):
    found = finding("label-misplaced", *QUEUES, CLASS, misplaced)

    assert (found.message, fixes(found)) == (f"Job ml/work has {words}", [fix])


@pytest.mark.parametrize("sound", IN_PLACE.values(), ids=IN_PLACE)
def test_in_place(sound):
    assert findings("label-misplaced", *QUEUES, CLASS, sound) == []


def test_the_default_queue_overwrites_the_label_on_a_deployments_template():
    found = finding(
        "label-misplaced", *QUEUES, local_queue("default"), controller(pod_labels=QUEUED, labels=None)
    )

    assert found.message.endswith("only on a pod template, so it goes to LocalQueue default")


def test_without_the_settings_the_assumption_is_told():
    found = finding("label-misplaced", *QUEUES, job(template(labels=URGENT)), scope="auto")

    assert found.field == "spec.template.metadata.labels.kueue.x-k8s.io/priority-class"
    assert found.notes[-1].startswith("this assumes the batch/job integration")


def test_the_default_queue_annotation_is_a_warning_beside_a_job_that_relies_on_it():
    found = finding("default-queue-ignored", flavor(), cluster_queue(), ANNOTATED, job(labels=None))

    assert (found.severity, found.message) == (
        "warning",
        "Kueue ignores the default-queue annotation of LocalQueue ml/main, so Job ml/work has no queue",
    )
    assert finding("default-queue-ignored", flavor(), cluster_queue(), ANNOTATED, job()).severity == "note"
