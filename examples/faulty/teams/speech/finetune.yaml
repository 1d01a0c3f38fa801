apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: speech
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
      containers:
        - name: trainer
          image: registry.example.com/speech/finetune:0.9
          resources:
            limits:
              cpu: 8
              memory: 64Gi
              nvidia.com/gpu: 4
