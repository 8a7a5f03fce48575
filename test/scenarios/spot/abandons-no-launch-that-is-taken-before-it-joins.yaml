description: There is no Node to carry the warning, so the gate learns from EC2 that the instance has gone
config: { clusterName: demo, groups: [workers], launch: { timeout: 150s } }
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, launch: i-0b, joinsAfter: never }
  - { at: 25s, spot: i-0b }
until: 4m
expect:
  actions: [{ where: { instance: i-0b, transition: launch }, count: 1, each: { result: CONTINUE } }]
  executions:
    - where: { machine: launch, name: { contains: i-0b } }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: node-lost } }
