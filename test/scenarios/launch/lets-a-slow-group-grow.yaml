description: With the defaults, a group whose instances take 12 minutes to join, as bare metal may, still grows
instances:
  - { id: i-0a, node: a }
groups: [{ name: workers, joinsAfter: 12m }]
timeline:
  - { at: 0s, resize: workers, desired: 2 }
until: 35m
expect:
  instances:
    - { where: { state: InService }, count: 2 }
  executions:
    - { where: { machine: launch, error: not-ready }, count: 1 }
    - where: { machine: launch, status: SUCCEEDED }
      count: 1
      each: { output: { outcome: ready, notes: [{ contains: before it was abandoned }] } }
  requests: [{ where: { caller: launch, operation: DescribeScalingActivities }, count: 2 }]
