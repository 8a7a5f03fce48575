description: Every tag goes between a drain's last pass and its completion, which IAM refuses until our tag is back
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { on: { operation: CompleteLifecycleAction }, tag: workers, tags: {}, only: true }
until: 5m
expect:
  actions: [{ count: 1, each: { closedBy: product, closedAt: { max: 130 } } }]
  executions: [{ where: { machine: drain }, count: 1, each: { status: SUCCEEDED } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
