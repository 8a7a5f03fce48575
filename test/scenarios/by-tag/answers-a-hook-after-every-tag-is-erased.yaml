description: One change takes the tag that matched and our own. IAM then refuses us, until our tag is back
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 5s, tag: workers, tags: {}, only: true }
  - { at: 10s, terminate: i-0a }
until: 7m
expect:
  completedAfterPods: true
  pods: [{ where: { name: slow }, each: { signalledAt: { max: 80 }, ended: exited } }]
  actions: [{ count: 1, each: { closedBy: product } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
  requests: [{ where: { status: 403, operation: RecordLifecycleActionHeartbeat } }]
