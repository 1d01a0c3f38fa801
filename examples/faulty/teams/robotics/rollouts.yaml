apiVersion: scheduling.k8s.io/v1beta1
kind: PodGroup
metadata:
  name: rollouts
  namespace: robotics
spec:
  schedulingPolicy:
    gang:
      minCount: 4
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rollouts
  namespace: robotics
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      schedulingGroup:
        podGroupName: rollouts
      containers:
        - name: actor
          image: registry.example.com/robotics/actor:2.0
          resources:
            requests:
              cpu: 4
