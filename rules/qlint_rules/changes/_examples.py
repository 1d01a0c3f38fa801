def change(before: str, old: str, new: str) -> dict[str, str]:
    """An example in which `new` takes the place of `old`."""
    return {"before.yaml": before, "after.yaml": before.replace(old, new)}


KUEUE = """
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: gpu}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors: [{name: gpu, resources: [{name: nvidia.com/gpu, nominalQuota: 64}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: teaching}
spec: {namespaceSelector: {}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: lab}
spec: {clusterQueue: research}
"""

VOLCANO_QUEUE = """
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: research}
spec: {parent: root, allowedNamespaces: [lab, guests]}
---
"""

VOLCANO_TENANT = """
apiVersion: scheduling.volcano.sh/v1beta1
kind: NamespaceQueue
metadata: {name: main, namespace: lab}
spec: {parent: cluster/research}
---
"""

VOLCANO_OTHER = """
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: institute}
spec: {weight: 1}
"""

VOLCANO = VOLCANO_QUEUE + VOLCANO_TENANT + VOLCANO_OTHER
