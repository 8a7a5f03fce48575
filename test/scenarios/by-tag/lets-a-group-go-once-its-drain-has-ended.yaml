description: A group stops matching during a drain. The drain is answered to its end, and then the hooks and our tag go
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 5s, tag: workers, tags: { team: null } }
  - { at: 10s, terminate: i-0a, deliver: 0 }
until: 8m
expect:
  completedAfterPods: true
  actions: [{ count: 1, each: { closedBy: product } }]
  executions: [{ where: { machine: drain }, count: 1, each: { output: { outcome: drained } } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
  requests: [{ where: { status: 403 }, count: 0 }]
