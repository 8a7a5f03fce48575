description: Nothing starts while the tag is there, and the rotation for drift goes on once it has gone
config: { clusterName: demo, groups: [workers], rotation: { onDrift: true } }
instances:
  - { id: i-0a1, node: old, count: 2, stale: true }
groups: [{ name: workers, joinsAfter: 20s, tags: { eks-node-lifecycle/pause: "true" } }]
timeline:
  - { at: 150s, tag: workers, tags: { eks-node-lifecycle/pause: null } }
  - { on: { operation: SetDesiredCapacity }, tag: workers, tags: { eks-node-lifecycle/pause: "true" } }
  - { at: 430s, tag: workers, tags: { eks-node-lifecycle/pause: null } }
until: 11m
expect:
  executions:
    - { where: { machine: rotate }, count: 2 }
    - {
        where: { output: { outcome: paused } },
        count: 1,
        each: { startedAt: { min: 150 }, output: { replaced: 1, remaining: 1 } },
      }
    - { where: { output: { outcome: rotated } }, count: 1, each: { startedAt: { min: 430 }, output: { replaced: 1 } } }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, max: 4, tags: { keys: [] } } }
