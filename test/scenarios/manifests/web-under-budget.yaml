# Four replicas, of which one may be down. A replacement takes 20 s to be Ready.
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 4
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
      annotations: { testbed/startup: 20s, testbed/shutdown: 3s }
    spec:
      containers: [{ name: main, image: web }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec:
  maxUnavailable: 1
  selector:
    matchExpressions: [{ key: app, operator: In, values: [web] }]
