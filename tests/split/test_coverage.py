"""What an absence proves."""

import pytest

from qlint.core import kinds
from qlint.core.manifests import UNSET_NAMESPACE, Ref
from tests.split.builders import cluster_queue, clusters_of, document, flavor, job, local_queue, queues

SPOT = Ref(kinds.RESOURCE_FLAVOR, "spot")
NEEDS_SPOT = cluster_queue("needy", ["spot"])


def doubt(ref, files, **arguments):
    (cluster,) = clusters_of(files, **arguments).values()
    return cluster.coverage.doubt(ref)


@pytest.mark.parametrize(
    ("scope", "text", "proven"),
    [
        ("complete", NEEDS_SPOT, True),
        ("auto", NEEDS_SPOT, False),
        ("auto", NEEDS_SPOT + flavor(), True),
        ("partial", NEEDS_SPOT + flavor(), False),
    ],
)
def test_the_scope_decides(scope, text, proven):
    assert doubt(SPOT, text, scope=scope) == (None if proven else "ResourceFlavor spot is not in the inputs")


def test_a_folder_of_flavors_speaks_for_the_folders_beside_it():
    assert doubt(SPOT, {"platform/flavors.yaml": flavor(), "teams/a/queue.yaml": NEEDS_SPOT}) is None


def test_a_sample_that_uses_its_own_flavors_speaks_only_for_itself():
    assert doubt(SPOT, {"a/all.yaml": queues(), "b/queue.yaml": NEEDS_SPOT})


def test_a_slip_of_the_keys_is_plain_from_anywhere():
    files = {"a/all.yaml": flavor("spots") + cluster_queue(flavors=["spots"]), "b/queue.yaml": NEEDS_SPOT}

    assert doubt(SPOT, files) is None


def test_local_queues_speak_only_for_their_namespace():
    assert doubt(Ref(kinds.LOCAL_QUEUE, "other", "team"), queues()) is None
    assert doubt(Ref(kinds.LOCAL_QUEUE, "other", "elsewhere"), queues())


def test_a_missing_namespace_is_not_default():
    files = local_queue(namespace="default") + job(namespace=None)

    assert doubt(Ref(kinds.LOCAL_QUEUE, "main", UNSET_NAMESPACE), files) == (
        "no namespace is given, so LocalQueue main may be the one in default"
    )


def test_a_queue_without_a_namespace_may_be_in_any():
    files = local_queue(namespace=None) + local_queue("other")

    assert doubt(Ref(kinds.LOCAL_QUEUE, "main", "team"), files) == (
        "LocalQueue main names no namespace, so it may be in team"
    )


@pytest.mark.parametrize(("name", "may_match"), [("${POOL}", True), ("gpu-${POOL}", False)])
def test_a_placeholder_that_fits_leaves_doubt_even_in_a_complete_cluster(name, may_match):
    expected = "ResourceFlavor spot may be ResourceFlavor ${POOL}: ${POOL} has no value"

    assert doubt(SPOT, flavor(name), scope="complete") == (expected if may_match else None)


def test_an_unreadable_file_may_hold_what_is_missing():
    files = {"queue.yaml": NEEDS_SPOT + flavor(), "broken.yaml": flavor("spot") + "oops: [\n"}

    assert doubt(SPOT, files, scope="complete") == (
        "ResourceFlavor spot may be in broken.yaml, which was not read"
    )


def test_an_unreadable_file_in_a_rival_weakens_nothing():
    files = {
        "a/all.yaml": queues() + NEEDS_SPOT,
        "b/all.yaml": queues(2),
        "b/broken.yaml": flavor("spot") + "oops: [\n",
    }
    clusters = clusters_of(files)

    assert clusters["a"].coverage.doubt(SPOT) is None
    assert clusters["b"].coverage.doubt(SPOT)


@pytest.mark.parametrize(("shown", "weakens"), [("spot", True), ("$POOL", True), ("other", False)])
def test_a_page_weakens_only_the_names_that_it_may_define(shown, weakens):
    files = {"queue.yaml": NEEDS_SPOT + flavor(), "README.md": f"```yaml\n{flavor(shown)}```\n"}

    assert bool(doubt(SPOT, files)) is weakens


@pytest.mark.parametrize(("folder", "weakens"), [("site/queues", True), ("tools/old", False)])
def test_only_a_template_nearby_excuses_a_slip_of_the_keys(folder, weakens):
    files = {"site/queues/a.yaml": NEEDS_SPOT + flavor("spots"), f"{folder}/a.tpl": flavor("${POOL}")}

    assert bool(doubt(SPOT, files)) is weakens


def test_openshift_ai_may_provide_the_cluster_queue_default():
    assert doubt(Ref(kinds.CLUSTER_QUEUE, "default"), queues() + local_queue("default", target="default"))


def test_a_cohort_of_one_may_have_members_elsewhere():
    cohort = Ref(kinds.COHORT, "all")

    assert doubt(cohort, cluster_queue(cohort="all"))
    assert doubt(cohort, cluster_queue(cohort="all") + cluster_queue("other", cohort="all")) is None


def test_priority_classes_come_with_the_platform_too():
    files = queues() + document("scheduling.k8s.io/v1", "PriorityClass", "urgent", value=9)

    assert doubt(Ref(kinds.PRIORITY_CLASS, "platform-critical"), files)
    assert doubt(Ref(kinds.PRIORITY_CLASS, "urgnet"), files) is None


def test_more_of_a_kind_may_exist_unless_it_is_held():
    coverage = clusters_of(queues())["."].coverage

    assert coverage.doubt_all(kinds.LOCAL_QUEUE, "team") is None
    assert (
        coverage.doubt_all(kinds.LOCAL_QUEUE, "b")
        == "the inputs may not hold every LocalQueue of namespace b"
    )
