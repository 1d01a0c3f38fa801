apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: simulation
spec:
  allowedNamespaces: [weather]
  capability:
    cpu: "256"
