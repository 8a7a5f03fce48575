description: A rotation is stopped after it deleted a pod on a forced node. Its rollback fails, and names the pod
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
        metadata: { labels: { app: db }, annotations: { testbed/shutdown: 200s } }
        spec: { terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: db }
    spec: { minAvailable: 1, selector: { matchLabels: { app: db } } }
timeline:
  - { at: 0s, rotate: {} }
  - at: 130s
    apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/force: "true" } } }]
  - { at: 220s, abort: rotate }
until: 8m
expect:
  executions:
    [{ where: { machine: rotate, error: forced }, count: 1, each: { cause: { contains: budget default/db } } }]
  nodes: [{ where: { name: a }, each: { unschedulable: false } }]
