# One replica under a budget that can never clear. It needs 50 of its 60 s of grace.
apiVersion: apps/v1
kind: Deployment
metadata: { name: ledger }
spec:
  selector: { matchLabels: { app: ledger } }
  template:
    metadata:
      labels: { app: ledger }
      annotations: { testbed/shutdown: 50s }
    spec:
      terminationGracePeriodSeconds: 60
      containers: [{ name: main, image: ledger }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: ledger }
spec:
  minAvailable: 1
  selector: { matchLabels: { app: ledger } }
