apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: cpu-nodes
spec:
  nodeLabels:
    node-pool: cpu
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: h100-nodes
spec:
  nodeLabels:
    node-pool: h100
  nodeTaints:
    - key: nvidia.com/gpu
      effect: NoSchedule
