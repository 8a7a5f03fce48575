description: With no budget and every node in one batch, an old node goes only when the five-minute starts are over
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
        metadata: { labels: { app: api }, annotations: { testbed/later-startup: 5m } }
        spec:
          containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }]
timeline:
  - { at: 0s, rotate: { batch: 100% } }
expect:
  outages: [{ count: 0 }]
  serving: [{ labels: { app: api }, atLeast: 1 }]
  requests:
    - { where: { operation: TerminateInstanceInAutoScalingGroup }, count: 3, each: { at: { min: 300 } } }
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { status: SUCCEEDED, endedAt: { min: 600 }, output: { outcome: rotated, replaced: 3 } },
      }
