description: >-
  Only a goes. The instance of b is hibernated and that of c runs, someone else has cordoned d, and the name e has passed
  to another instance. Once that is settled, sweeps list no more Nodes
config:
  clusterName: demo
  groups:
    - { name: workers, warmPool: { reuseOnScaleIn: true } }
    - { name: sleepers, warmPool: { reuseOnScaleIn: true, state: Hibernated } }
    - { name: runners, warmPool: { reuseOnScaleIn: true, state: Running } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, group: sleepers }
  - { id: i-0c, node: c, group: runners }
  - { id: i-0d, node: d, unschedulable: true }
  - { id: i-0e, node: e, warm: true }
  - { id: i-0f, group: strangers }
timeline:
  - { at: 0s, join: i-0f, node: e }
  - { at: 0s, kubeletDown: e }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - { at: 0s, terminate: i-0c, to: WarmPool }
  - { at: 0s, terminate: i-0d, to: WarmPool }
until: 330s
expect:
  nodes:
    - { count: 4, each: { name: { not: a } } }
    - { where: { name: d }, each: { unschedulable: true } }
  requests:
    - { where: { operation: delete nodes }, count: 1, each: { target: a } }
    - { where: { caller: sweeper, operation: list nodes, at: { min: 150 } }, count: 0 }
