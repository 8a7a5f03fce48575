description: No pass succeeds, and the group's tag says that a rotation's grace period runs, so the action stays open until just past its deadline
config: { clusterName: demo, groups: [workers], drain: { timeout: 2m, deadline: 10m } }
groups: [{ name: workers, tags: { eks-node-lifecycle/grace-ends-at: "2999-01-01T00:00:00Z" } }]
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, fault: lambda, mode: error }
  - { at: 0s, terminate: i-0a }
expect:
  actions:
    - { count: 1, each: { closedBy: product, closedAt: { min: 600, max: 1500 } } }
  requests:
    - { where: { operation: DescribeTags, caller: drain }, count: 1, each: { status: 200 } }
