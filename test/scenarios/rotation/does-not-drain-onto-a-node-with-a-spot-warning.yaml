description: The new node gets a warning as it joins, so the batch waits for another
instances:
  - { id: i-0a1, node: old, count: 1, stale: true }
groups: [{ name: workers, joinsAfter: 5s, readyAfter: 20s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 2
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api } }
        spec:
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: {} }
  - { at: 20s, spot: i-0f000000000000001 }
expect:
  outages: [{ count: 0 }]
  pods: [{ where: { instance: i-0f000000000000001 }, count: 0 }]
  executions:
    - { where: { machine: rotate }, count: 1, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 1 } } }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 1, max: 2, tags: { keys: [] } } }
