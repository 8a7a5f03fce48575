description: A group's own soak and batch go before the stack's
config:
  clusterName: demo
  rotation: { soak: 1h }
  groups: [{ name: workers, rotation: { soak: 3m, batch: 2 } }]
instances:
  - { id: i-0a1, node: old, count: 3, stale: true }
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
          containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }]
timeline:
  - { at: 0s, rotate: {} }
expect:
  requests:
    - { where: { operation: SetDesiredCapacity }, count: 2 }
    - { where: { operation: SetDesiredCapacity, at: { min: 180 } }, count: 1 }
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { status: SUCCEEDED, endedAt: { max: 360 }, output: { outcome: rotated, replaced: 3 } },
      }
