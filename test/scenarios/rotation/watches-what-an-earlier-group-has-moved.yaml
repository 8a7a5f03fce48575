description: The first group's pods crash while the second is rotated, which has none of them. The rotation does not end green
config: { clusterName: demo, groups: [one, two], drain: { maxHold: 2m } }
instances:
  - { id: i-0a, node: a, group: one, stale: true }
  - { id: i-0b, node: b, group: two, stale: true, spare: true, taints: [{ key: batch, effect: NoSchedule }] }
groups: [{ name: one, joinsAfter: 2s, readyAfter: 1s }, { name: two, joinsAfter: 90s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 2
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api }, annotations: { testbed/later-unready-after: 60s } }
        spec:
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: {} }
expect:
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { error: stopped, cause: { contains: default/Deployment/api has 0 Ready pods } },
      }
