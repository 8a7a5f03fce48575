description: A heartbeat that hangs does not use up the last seconds of a refused pod
config: { clusterName: demo, groups: [workers], drain: { timeout: unlimited, deadline: 5m } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: shop }
    spec:
      replicas: 1
      selector: { matchLabels: { app: shop } }
      template:
        metadata: { labels: { app: shop }, annotations: { testbed/shutdown: 1s } }
        spec: { terminationGracePeriodSeconds: 1, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: shop }
    spec: { minAvailable: 1, selector: { matchLabels: { app: shop } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 3m, fault: autoscaling, mode: hang, operation: RecordLifecycleActionHeartbeat }
expect:
  completedAfterPods: true
  pods: [{ where: { node: a }, count: 1, each: { signalledBy: delete, signalledAt: { min: 270, max: 295 } } }]
