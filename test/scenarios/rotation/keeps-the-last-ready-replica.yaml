description: One node has every replica, and no replacement ever starts. One replica stays, and the stop names maxHold
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m, maxHold: 3m } }
instances:
  - { id: i-0a1, node: old, count: 1, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api }
    spec:
      replicas: 3
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api }, annotations: { testbed/later-startup: never } }
        spec:
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: {} }
expect:
  outages: [{ count: 0 }]
  instances: [{ where: { id: i-0a1 }, count: 1, each: { state: InService } }]
  executions:
    - { where: { machine: rotate }, count: 1, each: { error: stopped, cause: { contains: default/Deployment/api } } }
    - { where: { machine: rotate }, each: { cause: { contains: raise drain.maxHold } } }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 1, max: 2, tags: { keys: [] } } }
