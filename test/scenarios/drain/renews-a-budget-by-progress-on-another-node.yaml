description: Two nodes share one budget, and each waits far longer than timeout plus maxHold while the other's replicas move
config: { clusterName: demo, groups: [workers], drain: { timeout: 20s, maxHold: 70s } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
  - { id: i-0c, node: c, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: store }
    spec:
      replicas: 6
      selector: { matchLabels: { app: store } }
      template:
        metadata: { labels: { app: store }, annotations: { testbed/startup: 50s } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: store }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: store } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 0s, terminate: i-0b }
expect:
  serving: [{ labels: { app: store }, atLeast: 5 }]
  executions: [{ where: { machine: drain }, count: 2, each: { output: { outcome: drained } } }]
