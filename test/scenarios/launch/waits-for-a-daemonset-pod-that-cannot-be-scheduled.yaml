description: The pod does not fit on the new node, so it stays Pending and is never bound
config: { clusterName: demo, groups: [workers], launch: { timeout: 2m } }
instances:
  - { id: i-0a, node: a }
timeline:
  - at: 0s
    apply:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: { name: logs }
        spec:
          selector: { matchLabels: { app: logs } }
          template:
            metadata: { labels: { app: logs } }
            spec: { containers: [{ name: main, image: app, resources: { requests: { cpu: "300" } } }] }
  - { at: 0s, launch: i-0b, node: b }
expect:
  executions:
    - {
        where: { machine: launch },
        count: 1,
        each: { status: FAILED, error: degraded, cause: { contains: Insufficient cpu } },
      }
  actions: [{ count: 1, each: { result: CONTINUE, closedAt: { min: 120, max: 130 } } }]
  requests: [{ where: { caller: launch, operation: list pods }, count: { max: 12 } }]
