description: The instance leaves the pool just as its Node is deleted, and the gate finds the new one
config: { clusterName: demo, groups: [{ name: workers, warmPool: { reuseOnScaleIn: true } }] }
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { on: { operation: delete nodes }, launch: i-0a, node: a, from: WarmPool }
until: 4m
expect:
  requests: [{ where: { operation: delete nodes }, count: 1 }]
  executions: [{ where: { machine: launch }, count: 1, each: { output: { outcome: ready } } }]
  nodes: [{ where: { name: a }, count: 1, each: { unschedulable: false, annotations: { keys: [] } } }]
