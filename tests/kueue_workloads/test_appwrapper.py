from tests.kueue_workloads.objects import (
    QUEUES,
    configuration,
    container,
    controller,
    finding,
    job,
    job_of,
    job_set,
    make,
    pod,
    pod_sets,
    ray_group,
    ray_job,
    ray_spec,
    replicated,
    template,
    verdict,
)

CPU = {"cpu": "1"}


def wrapper(*components, name="wrap"):
    wrapped = [one if "podSets" in one else {"template": one} for one in components]
    return job_of("workload.codeflare.dev/v1beta2", "AppWrapper", {"components": wrapped}, name=name)


def test_pod_sets_are_numbered_over_all_components():
    wrapped = wrapper(
        pod(),
        make("v1", "ConfigMap", "settings"),
        controller(replicas=3),
        job_set(replicated("a", replicas=2)),
    )

    assert pod_sets(*QUEUES, wrapped) == [("wrap-0", 1, CPU), ("wrap-1", 3, CPU), ("wrap-2", 2, CPU)]


def test_a_wrapped_ray_job_has_neither_hosts_nor_a_submitter():
    wrapped = wrapper(ray_job(ray_spec(ray_group(numOfHosts=4))))

    assert pod_sets(*QUEUES, wrapped) == [("wrap-0", 1, CPU), ("wrap-1", 2, CPU)]


def test_a_sidecar_counts_as_a_plain_init_container():
    sidecar = container("proxy", cpu=1) | {"restartPolicy": "Always"}

    assert pod_sets(*QUEUES, wrapper(job(template(initContainers=[sidecar])))) == [("wrap-0", 1, CPU)]


def test_a_declared_path_may_index_a_list_and_one_that_leads_nowhere_is_dropped():
    custom = make("example.com/v1", "Custom", "c", {"roles": [{}, {"pods": template()}]})
    declared = [{"path": "template.spec.gone"}, {"path": "template.spec.roles[1].pods", "replicas": 5}]

    assert pod_sets(*QUEUES, wrapper({"podSets": declared, "template": custom})) == [("wrap-0", 5, CPU)]


def test_a_wrapper_without_pods_or_with_a_dotted_name_gets_no_workload():
    assert verdict(*QUEUES, wrapper(make("v1", "ConfigMap", "settings"))) == "blocked"
    assert finding("workload-invalid", *QUEUES, wrapper(pod(), name="wrap.v2")).field == "metadata.name"


def test_its_own_controller_may_queue_it():
    external = {
        "frameworks": ["batch/job"],
        "externalFrameworks": ["AppWrapper.v1beta2.workload.codeflare.dev"],
    }

    assert verdict(configuration(integrations=external), *QUEUES, wrapper(pod())) == "admitted"
