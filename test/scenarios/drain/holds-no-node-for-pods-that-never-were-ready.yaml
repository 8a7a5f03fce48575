description: A budget outlasts the timeout only for Ready pods, and this one has none
config: { clusterName: demo, groups: [workers], drain: { timeout: 2m, maxHold: 5m } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
  - { id: i-0c, node: c }
  - { id: i-0d, node: d, spare: true }
  - { id: i-0e, node: e, spare: true }
  - { id: i-0f, node: f, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: broken }
    spec:
      replicas: 3
      podManagementPolicy: Parallel
      selector: { matchLabels: { app: broken } }
      template:
        metadata: { labels: { app: broken }, annotations: { testbed/startup: never, testbed/shutdown: 20s } }
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: broken } } }
          containers: [{ name: main, image: app }]
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: broken }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: broken } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 0s, terminate: i-0b }
  - { at: 0s, terminate: i-0c }
expect:
  completedAfterPods: true
  pods:
    - { where: { signalledBy: delete, signalledAt: { min: 120, max: 150 } }, count: 3 }
  executions:
    - where: { machine: drain }
      count: 3
      each: { status: FAILED, error: forced }
