description: Two rotations at once, of the two groups that have a replica each, never take both
config: { clusterName: demo, groups: [one, two] }
instances:
  - { id: i-0a, node: a, group: one, stale: true }
  - { id: i-0b, node: b, group: two, stale: true }
groups: [{ name: one, joinsAfter: 2s, readyAfter: 1s }, { name: two, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 2
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api }, annotations: { testbed/later-startup: 90s } }
        spec:
          containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }]
timeline:
  - { at: 0s, rotate: { groups: [one] } }
  - { at: 0s, rotate: { groups: [two] } }
expect:
  outages: [{ count: 0 }]
  executions:
    - { where: { machine: rotate }, count: 2, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 1 } } }
