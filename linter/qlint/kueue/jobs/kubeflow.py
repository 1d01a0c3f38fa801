"""MPIJob, and the jobs of Kubeflow's training operator."""

from msgspec.structs import replace

from qlint.core.fields import count_or, map_at
from qlint.core.kinds import Kind
from qlint.kueue.job import Job, JobKind, Role


def _adapter(kind: str, field: str, *replica_types: str) -> JobKind:
    def roles(job: Job) -> list[Role]:
        specs = map_at(job.spec, field)
        return [
            job.role(
                name,
                ("spec", field, name, "template"),
                count_or(1, specs, name, "replicas"),
                ("spec", field, name, "replicas"),
            )
            for name in replica_types
            if name in specs
        ]

    return JobKind(
        kind=Kind("kubeflow.org", kind),
        framework=f"kubeflow.org/{kind.lower()}",
        roles=roles,
        suspend_path=("spec", "runPolicy", "suspend"),
        priority_path=("spec", "runPolicy", "schedulingPolicy", "priorityClass"),
        topology_checks="pod-sets",
    )


_MPI_JOB = _adapter("MPIJob", "mpiReplicaSpecs", "Launcher", "Worker")
JOB_KINDS = (
    replace(_MPI_JOB, only_version="v2beta1", topology_checks="groups"),
    _adapter("PyTorchJob", "pytorchReplicaSpecs", "Master", "Worker"),
    _adapter("TFJob", "tfReplicaSpecs", "Chief", "Master", "PS", "Worker", "Evaluator"),
    _adapter("XGBoostJob", "xgbReplicaSpecs", "Master", "Worker"),
    _adapter("PaddleJob", "paddleReplicaSpecs", "Master", "Worker"),
    replace(_adapter("JAXJob", "jaxReplicaSpecs", "Worker"), takes_prebuilt=False),
)
