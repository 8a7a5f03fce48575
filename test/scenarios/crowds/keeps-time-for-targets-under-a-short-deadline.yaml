description: With little time, a throttled crowd neither backs off for long nor waits for a shared search
config: { clusterName: demo, groups: [workers], drain: { deadline: 2m } }
instances: [{ id: i-01, node: n, count: 7 }]
targetGroups:
  - { name: empty, count: 12, instances: [] }
  - { name: web, instances: { id: i-01, count: 7 }, delay: 60s }
timeline:
  - { at: 0s, fault: autoscaling, mode: throttle, for: 10s }
  - { at: 0s, terminate: i-01, count: 7 }
expect:
  targets: [{ count: 7, each: { drainedAt: { not: null } } }]
  requests: [{ where: { operation: DescribeTargetHealth, target: { contains: empty }, status: 200 }, count: 84 }]
  executions: [{ where: { machine: drain }, count: 7, each: { output: { outcome: drained } } }]
