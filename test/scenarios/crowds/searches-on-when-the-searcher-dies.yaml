description: The drain that searches for all is cut off half way, and another takes the search over
instances: [{ id: i-01, node: n, count: 3 }]
targetGroups:
  - { name: a-empty, count: 30, instances: [] }
  - { name: z-holding, instances: [i-02, i-03], delay: 30s }
timeline:
  - { at: 0s, terminate: i-01 }
  - { on: { operation: DescribeTargetHealth, nth: 1 }, terminate: i-02, count: 2 }
  - { on: { operation: DescribeTargetHealth, nth: 10 }, fault: elb, mode: error, times: 1 }
  - { on: { operation: DescribeTargetHealth, nth: 10 }, complete: i-01 }
  - { on: { operation: DescribeTargetHealth, nth: 10 }, abort: i-01 }
expect:
  targets: [{ count: 2, each: { deregisteredAt: { min: 60, max: 120 }, drainedAt: { not: null } } }]
  executions: [{ where: { machine: drain, status: SUCCEEDED }, count: 2, each: { output: { outcome: drained } } }]
