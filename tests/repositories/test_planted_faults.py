"""Staying quiet on a sound repository must not cost the real fault."""

import re
import shutil

import pytest

from tests.repositories import corpus

pytestmark = corpus.NEEDS

FIRST_FLAVOR = r"flavors:\s+- name: (\S+)"
QUOTA_OF = r'- name: "?%s"?\s+nominalQuota: (\S+)'


def copy_of(name, tmp_path):
    return shutil.copytree(corpus.REPOSITORIES / name, tmp_path / "copy", copy_function=shutil.copyfile)


def rewrite(copy, glob, pattern, wrong):
    """Pass the first group of the first match through `wrong`, and give its file and line."""
    (file,) = copy.glob(glob)
    text = file.read_text()
    found = re.search(pattern, text)
    file.write_text(text[: found.start(1)] + wrong(found[1]) + text[found.end(1) :])
    return file.relative_to(copy).as_posix(), text.count("\n", 0, found.start(1)) + 1


def plant(tmp_path, name, glob, pattern, wrong):
    copy = copy_of(name, tmp_path)
    place = rewrite(copy, glob, pattern, wrong)
    return corpus.check_in(copy), place


def places_of_shortfalls(copy):
    findings = [each for each in corpus.check_in(copy).findings if each.rule == "exceeds-capacity"]
    return [(place.span.file, place.span.line) for each in findings for place in each.related]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        (corpus.CI_INFRA, "**/worker-*/03-queues.yaml"),
        (corpus.DEMO, "**/que-team-a.yaml"),
        (corpus.HEADLAMP, "**/clusterqueue-team-a.yaml"),
        (corpus.INFRA, "**/stone-prod-p01/*/cluster-queue.yaml"),
        (corpus.SAMPLES, "batch/kueue-intro/cluster-queue.yaml"),
        (corpus.SAMPLES, "batch/kueue-cohort/cq-team-a.yaml"),
        (corpus.TOOLKIT, "**/tas-queues.yaml"),
        (corpus.WORKFLOWS, "**/default-clusterqueue.yaml"),
        (corpus.GPUAAS, "**/02-cluster-queues.yaml"),
    ],
)
def test_a_misspelt_flavor(tmp_path, name, file):
    report, place = plant(
        tmp_path, name, file, FIRST_FLAVOR, lambda flavor: re.sub(r'("?)$', r"s\1", flavor, count=1)
    )
    missing = [each for each in report.findings if each.rule == "flavor-missing"]

    assert (*place, "error") in [(each.file, each.line, each.severity) for each in missing]


def test_a_misspelt_flavor_in_a_chart(tmp_path):
    pattern = r"flavors:\s+- name: (\{\{.*?\}\})"
    report, place = plant(tmp_path, corpus.AZURE, "**/clusterqueue.yaml", pattern, lambda name: name + "s")

    assert [(each.rule, each.file, each.line) for each in report.findings if each.severity == "error"] == [
        ("flavor-missing", *place)
    ]


@pytest.mark.parametrize(
    ("name", "file", "resource"),
    [
        (corpus.SAMPLES, "batch/kueue-intro/cluster-queue.yaml", "cpu"),
        (corpus.SAMPLES, "ai-ml/mix-*/workloads/cluster-queue.yaml", "nvidia.com/gpu"),
        (corpus.TOOLKIT, "**/tas-queues.yaml", "nvidia.com/gpu"),
    ],
)
def test_a_quota_below_a_job(tmp_path, name, file, resource):
    copy = copy_of(name, tmp_path)
    place = rewrite(copy, file, QUOTA_OF % resource, lambda _: "0")

    assert place in places_of_shortfalls(copy)


def test_a_quota_below_a_job_through_kustomize(tmp_path):
    copy = copy_of(corpus.DEMO, tmp_path)
    rewrite(copy, "**/job-gpu.yaml", r"(?m)^(metadata:)", lambda key: f"{key}\n  namespace: demo-kueue")
    place = rewrite(copy, "**/default/cluster-queue.yaml", QUOTA_OF % "nvidia.com/gpu", lambda _: "0")

    assert place in places_of_shortfalls(copy)
