description: The warning comes while the gate waits for a taint. The cordon is our Spot drain's, and nobody else is blamed
config: { clusterName: demo, groups: [workers], launch: { startupTaints: [x/starting] } }
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, launch: i-0b, joinsAfter: 5s, taints: [{ key: x/starting, effect: NoSchedule }] }
  - { at: 20s, spot: i-0b }
until: 3m
expect:
  actions:
    - { where: { instance: i-0b, transition: launch }, count: 1, each: { result: CONTINUE, closedAt: { max: 30 } } }
  executions:
    - { where: { cause: { contains: someone else } }, count: 0 }
    - where: { machine: launch, name: { contains: i-0b } }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: node-lost } }
  nodes: [{ where: { instance: i-0b }, each: { unschedulable: true } }]
