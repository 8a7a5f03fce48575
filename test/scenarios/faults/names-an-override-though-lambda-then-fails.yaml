description: Lambda fails for good after a pod was deleted. The machine tells of the override all the same
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      serviceName: db
      replicas: 1
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db }, annotations: { testbed/shutdown: 4m } }
        spec: { terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: db }
    spec: { minAvailable: 1, selector: { matchLabels: { app: db } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 2m, fault: lambda, mode: error }
expect:
  completedAfterPods: true
  executions: [{ where: { machine: drain }, count: 1, each: { error: failed, cause: { contains: budget default/db } } }]
