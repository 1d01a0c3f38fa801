apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: segment
  namespace: vision
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
          - name: head
            image: registry.example.com/vision/ray:3.1
            resources:
              limits:
                cpu: 2
                memory: 8Gi
  workerGroupSpecs:
    - groupName: trainers
      replicas: 4
      rayStartParams: {}
      template:
        spec:
          nodeSelector:
            node-pool: h100
          tolerations:
            - key: nvidia.com/gpu
              operator: Exists
          containers:
            - name: worker
              image: registry.example.com/vision/ray:3.1
              resources:
                limits:
                  cpu: 16
                  memory: 128Gi
                  nvidia.com/gpu: 4
