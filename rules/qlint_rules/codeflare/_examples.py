"""Short scripts, with the queues that they need."""

QUEUES = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: standard}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
        - name: standard
          resources: [{name: cpu, nominalQuota: 64}, {name: memory, nominalQuota: 256Gi}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: batch, namespace: lab}
spec: {clusterQueue: research}
"""
QUEUED = ('namespace="lab"', 'local_queue="batch"')


def cluster(*arguments: str, imports: str = "", then: str = "") -> dict[str, str]:
    lines = "".join(f"    {argument},\n" for argument in ('name="tune"', *arguments))
    return {
        "launch.py": f"from codeflare_sdk import Cluster, ClusterConfiguration{imports}\n\n"
        f"config = ClusterConfiguration(\n{lines})\nCluster(config).apply()\n{then}"
    }


def job(*arguments: str, entrypoint: str = "ray status") -> dict[str, str]:
    given = ('job_name="tune"', f'entrypoint="{entrypoint}"', *arguments)
    lines = "".join(f"    {argument},\n" for argument in given)
    return {
        "launch.py": f"from codeflare_sdk import ClusterConfiguration, RayJob\n\nRayJob(\n{lines}).submit()\n"
    }


def config(arguments: str = "") -> str:
    return f"cluster_config=ClusterConfiguration({arguments})"


def with_queues(script: dict[str, str], more: str = "") -> dict[str, str]:
    return {**script, "queues.yaml": f"{QUEUES}---\n{more}" if more else QUEUES}
