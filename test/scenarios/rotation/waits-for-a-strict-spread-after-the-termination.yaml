description: The empty old Node counts in the spread, so the replacement can be scheduled only once that Node has gone
config: { clusterName: demo, groups: [workers], drain: { timeout: 5m } }
instances:
  - { id: i-0a, node: a, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 3
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api } }
        spec:
          topologySpreadConstraints:
            - {
                maxSkew: 1,
                topologyKey: kubernetes.io/hostname,
                whenUnsatisfiable: DoNotSchedule,
                labelSelector: { matchLabels: { app: api } },
              }
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: {} }
  # As the cloud controller does once an instance has gone.
  - {
      on: { operation: CompleteLifecycleAction, target: i-0a, when: after },
      delete: { apiVersion: v1, kind: Node, name: a },
    }
  # The scheduler may retry before it has forgotten that Node, and then not for five minutes of real time.
  # A new Node makes it retry now, on 1.31 only if it has room. This one lacks the label, so it is no domain of the spread.
  - {
      at: 1m,
      apply: [{ apiVersion: v1, kind: Node, metadata: { name: bystander }, status: { allocatable: { pods: "10" } } }],
    }
expect:
  outages: [{ count: 0 }]
  pods: [{ where: { labels: { app: api }, readyAt: { not: null }, endedAt: null }, count: 3 }]
  executions:
    - { where: { machine: rotate }, count: 1, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 1 } } }
