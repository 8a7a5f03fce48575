description: Lambda loses the pass that deletes a pod on a forced node, and Auto Scaling takes the node before the retry
config: { clusterName: demo, groups: [workers], drain: { timeout: 5m } }
instances:
  - { id: i-0a, node: a, stale: true }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      serviceName: db
      replicas: 1
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db }, annotations: { testbed/shutdown: 100s } }
        spec: { terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: db }
    spec: { minAvailable: 1, selector: { matchLabels: { app: db } } }
timeline:
  - { at: 0s, rotate: {} }
  - at: 130s
    apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/force: "true" } } }]
  - { on: { operation: delete pods }, fault: lambda, mode: lost-reply, times: 1 }
  - { on: { operation: delete pods, when: after }, terminate: i-0a, replace: true }
expect:
  executions:
    [{ where: { machine: rotate }, count: 1, each: { error: forced, cause: { contains: budget default/db } } }]
