description: A drain begins after the guard. The deletion of the stack waits, fails, and leaves it whole
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, destroy: true }
  - { on: { operation: DescribeLifecycleHooks, caller: deployment, when: after }, terminate: i-0a }
expect:
  deployments: [{ count: 1, each: { status: DELETE_FAILED, reason: { contains: open on i-0a } } }]
  pods: [{ where: { name: slow }, each: { ended: exited } }]
  actions: [{ count: 1, each: { closedBy: product } }]
