description: Drift starts a rotation by the entry's settings. Every tag then goes, and it ends its batch and puts the group back
config: { clusterName: demo, groups: [{ tags: { team: "*" }, rotation: { onDrift: true } }] }
groups: [{ name: workers, tags: { team: a }, joinsAfter: 30s, readyAfter: 5s }]
instances: [{ id: i-01, node: a, stale: true, count: 3 }]
manifests: [../manifests/web-under-budget.yaml]
timeline:
  - { on: { operation: create pods/eviction }, tag: workers, tags: {}, only: true }
until: 10m
expect:
  serving: [{ labels: { app: web }, atLeast: 3 }]
  executions: [{ where: { machine: rotate }, count: 1, each: { output: { outcome: paused, replaced: 1 } } }]
  actions: [{ count: 2, each: { closedBy: product } }]
  groups: [{ each: { desired: 3, hooks: [], tags: { keys: [] } } }]
  nodes: [{ where: { name: { not: a-1 } }, each: { unschedulable: false, taints: [] } }]
