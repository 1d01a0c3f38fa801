import os

from codeflare_sdk import Cluster, ClusterConfiguration, WorkerGroup

NODES = 3
GPUS_PER_NODE = 4

config = ClusterConfiguration(
    name="finetune",
    namespace="speech",
    local_queue="training",
    image=os.environ["RAY_IMAGE"],
    num_workers=2,
    additional_worker_groups=[
        WorkerGroup(
            group_name="trainers",
            replicas=NODES,
            gpu_type="nvidia.com/gpu",
            gpu_count=GPUS_PER_NODE,
        ),
    ],
)
Cluster(config).apply()
