description: The launch might be due more time, so it is not abandoned
config: { clusterName: demo, groups: [workers], launch: { timeout: 1m } }
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, fault: autoscaling, mode: hang, operation: DescribeScalingActivities, caller: launch }
  - { at: 0s, launch: i-0b, node: b, joinsAfter: never }
until: 2m
expect:
  actions: [{ count: 1, each: { result: CONTINUE, closedBy: product, closedAt: { min: 60, max: 70 } } }]
  executions:
    - { where: { machine: launch }, count: 1, each: { error: unverified, cause: { contains: due more time } } }
