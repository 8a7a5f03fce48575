description: The replacement crashes two minutes after it turned Ready, so the second node is left alone
instances:
  - { id: i-0a1, node: old, count: 2, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 2
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api }, annotations: { testbed/later-unready-after: 2m } }
        spec:
          containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }]
timeline:
  - { at: 0s, rotate: { soak: 5m } }
expect:
  outages: [{ count: 0 }]
  instances: [{ where: { stale: true, state: InService }, count: 1 }]
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { error: stopped, endedAt: { max: 300 }, cause: { contains: did not stay Ready during the soak } },
      }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, max: 4, tags: { keys: [] } } }
