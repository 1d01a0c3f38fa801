apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: simulation
spec:
  allowedNamespaces: [climate]
  capability:
    cpu: "256"
