description: A rotation says what blocks it, overrides that once the Node is forced, replaces the node, and fails as forced
groups: [{ name: workers, joinsAfter: 5s, readyAfter: 1s }]
instances: [{ id: i-0a, node: a, stale: true }]
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, rotate: {} }
  - {
      at: 2m,
      apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/force: "true" } } }],
    }
expect:
  events: [{ where: { reason: DrainBlocked, kind: Node }, each: { message: { contains: it stops at drain.timeout } } }]
  pods:
    [
      {
        where: { node: a },
        count: 1,
        each: { signalledBy: delete, signalledAt: { min: 120, max: 140 }, ended: exited },
      },
    ]
  instances: [{ where: { id: i-0a }, each: { power: terminated } }]
  executions:
    [{ where: { machine: rotate }, count: 1, each: { error: forced, cause: { contains: budget default/ledger } } }]
  groups: [{ count: 1, each: { desired: 1, tags: { keys: [] } } }]
