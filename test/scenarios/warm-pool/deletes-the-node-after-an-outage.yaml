description: No sweep fails because the cluster hangs or EC2 does not answer, and nothing is deleted without EC2's word
config: { clusterName: demo, groups: [{ name: workers, warmPool: {} }] }
instances:
  - { id: i-0a, node: a, warm: true }
timeline:
  - { at: 70s, fault: kubernetes, mode: hang, for: 60s }
  - { at: 0s, fault: ec2, mode: error, for: 230s }
until: 270s
expect:
  requests: [{ where: { operation: delete nodes }, count: 1, each: { status: 200, at: { min: 230 } } }]
  metrics: [{ where: { name: Sweeps }, count: 4 }]
