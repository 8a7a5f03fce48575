description: A workload with no Ready pod before the rotation is not waited for
instances:
  - { id: i-0a1, node: old, count: 2, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: broken }
    spec:
      replicas: 2
      selector: { matchLabels: { app: broken } }
      template:
        metadata: { labels: { app: broken }, annotations: { testbed/startup: never } }
        spec:
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: {} }
expect:
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { status: SUCCEEDED, endedAt: { max: 180 }, output: { outcome: rotated, replaced: 2 } },
      }
