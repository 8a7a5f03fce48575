description: A named Node goes although it is current, a window binds no operator, and an unknown name changes nothing
config:
  {
    clusterName: demo,
    groups: [workers],
    rotation: { onDrift: true, windows: [{ schedule: "0 0 1 1 *", duration: 1m }] },
  }
startsAt: 2027-06-01T12:00:00Z
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
timeline:
  - { at: 0s, rotate: { nodes: [a, c] } }
  - { at: 5s, rotate: { nodes: [a] } }
expect:
  executions:
    - { where: { error: invalid-input }, count: 1, each: { cause: { contains: "no Node of the groups: c." } } }
    - { where: { output: { outcome: rotated } }, count: 1, each: { output: { replaced: 1 } } }
  instances:
    - { where: { state: Terminated }, count: 1, each: { id: i-0a } }
