description: With no soak, a replacement crashes after its batch is done. No further replica goes, and the rotation stops
config: { clusterName: demo, groups: [workers], drain: { maxHold: 3m } }
instances:
  - { id: i-0a1, node: old, count: 3, stale: true }
groups: [{ name: workers, joinsAfter: 40s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 3
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api }, annotations: { testbed/later-unready-after: 30s } }
        spec:
          containers: [{ name: main, image: app, ports: [{ containerPort: 80, hostPort: 80 }] }]
timeline:
  - { at: 0s, rotate: {} }
expect:
  serving: [{ labels: { app: api }, atLeast: 2 }]
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { error: stopped, cause: { contains: default/Deployment/api has 2 Ready pods of the 3 } },
      }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 3, max: 6, tags: { keys: [] } } }
