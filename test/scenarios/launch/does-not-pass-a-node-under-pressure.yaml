description: The node is Ready but short of disk, so it takes no pod
config: { clusterName: demo, groups: [workers], launch: { timeout: 1m } }
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, launch: i-0b, node: b, taints: [{ key: node.kubernetes.io/disk-pressure, effect: NoSchedule }] }
expect:
  actions: [{ count: 1, each: { result: CONTINUE, closedAt: { min: 60, max: 70 } } }]
  executions:
    - { where: { machine: launch }, count: 1, each: { error: degraded, cause: { contains: disk-pressure } } }
