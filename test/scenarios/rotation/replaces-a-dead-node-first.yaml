# The younger stale node is dead, and its replica has used up the budget. Taking that node first clears the budget.
description: A rotation replaces a broken node before a healthy one
config: { clusterName: demo, groups: [workers], drain: { timeout: 3m } }
instances:
  - { id: i-0a, node: a, stale: true, age: 3h }
  - { id: i-0b, node: b, stale: true, age: 2h }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: store }
    spec:
      replicas: 2
      podManagementPolicy: Parallel
      selector: { matchLabels: { app: store } }
      template:
        metadata: { labels: { app: store } }
        # The host port keeps the replicas on different nodes.
        spec: { containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: store }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: store } } }
timeline:
  - { at: 0s, kubeletDown: b }
  - { at: 10m, rotate: {} }
  # As the cloud controller does once an instance has gone.
  - {
      on: { operation: CompleteLifecycleAction, target: i-0b, when: after },
      delete: { apiVersion: v1, kind: Node, name: b },
    }
expect:
  serving: [{ labels: { app: store }, atLeast: 1 }]
  executions:
    - { where: { machine: rotate }, count: 1, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 2 } } }
