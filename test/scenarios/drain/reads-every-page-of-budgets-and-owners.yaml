description: In pages of one, the budget that refuses and the pod's owner come last in their lists
config:
  clusterName: demo
  groups: [workers]
  drain: { timeout: 1m }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: api }
    spec:
      replicas: 0
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: zk }
    spec:
      replicas: 1
      selector: { matchLabels: { app: zk } }
      template:
        metadata: { labels: { app: zk } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: api }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: api } } }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: zk }
    spec: { minAvailable: 1, selector: { matchLabels: { app: zk } } }
timeline:
  - { at: 0s, paging: { size: 1 } }
  - { at: 0s, terminate: i-0a }
expect:
  completedAfterPods: true
  executions:
    - where: { machine: drain }
      count: 1
      each: { error: forced, cause: { contains: budget default/zk can never clear } }
    - { where: { cause: { contains: has lost its } }, count: 0 }
