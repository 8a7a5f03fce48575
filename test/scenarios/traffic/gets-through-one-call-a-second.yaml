description: The controller leaves one call a second, and no call of ours keeps taking the turn of the one that follows it
instances: [{ id: i-0a, node: a }]
targetGroups:
  - { name: empty, count: 12, instances: [] }
  - { name: web, instances: [i-0a], delay: 30s }
timeline:
  - { at: 0s, fault: elb, mode: throttle, rate: 1 }
  - { at: 0s, terminate: i-0a }
expect:
  targets: [{ count: 1, each: { drainedAt: { max: 300 } } }]
  executions: [{ where: { machine: drain }, count: 1, each: { output: { outcome: drained, notes: [] } } }]
