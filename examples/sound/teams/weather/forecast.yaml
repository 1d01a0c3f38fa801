apiVersion: scheduling.volcano.sh/v1beta1
kind: NamespaceQueue
metadata:
  name: nightly
  namespace: weather
spec:
  parent: cluster/simulation
  capability:
    cpu: "128"
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: forecast
  namespace: weather
spec:
  schedulerName: volcano
  queue: namespace/nightly
  minAvailable: 8
  tasks:
    - name: solver
      replicas: 8
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: solver
              image: registry.example.com/weather/solver:12
              resources:
                requests:
                  cpu: 16
