apiVersion: apps/v1
kind: Deployment
metadata: { name: trainer }
spec:
  selector: { matchLabels: { app: trainer } }
  template:
    metadata: { labels: { app: trainer } }
    spec: { nodeSelector: { accelerator: gpu }, containers: [{ name: main, image: app }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: root, namespace: locked }
spec:
  selector: { matchLabels: { app: root } }
  template:
    metadata: { labels: { app: root } }
    spec: { containers: [{ name: main, image: app }] }
---
apiVersion: v1
kind: Namespace
metadata: { name: locked, labels: { pod-security.kubernetes.io/enforce: restricted } }
