description: The instance leaves the pool after the sweep has read the pool, and before it would delete the Node
config: { clusterName: demo, groups: [{ name: workers, warmPool: {} }] }
instances:
  - { id: i-0a, node: a, warm: true }
timeline:
  - { on: { operation: DescribeWarmPool, caller: sweeper, when: after }, launch: i-0a, node: a, from: WarmPool }
until: 3m
expect:
  requests: [{ where: { operation: delete nodes }, count: 0 }]
  executions: [{ where: { machine: launch }, count: 1, each: { output: { outcome: ready } } }]
