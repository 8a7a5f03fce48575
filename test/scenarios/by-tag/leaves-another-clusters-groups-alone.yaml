description: Three groups of another cluster match. None keeps our hooks, is rotated or loses an instance, and a message names them
config:
  clusterName: demo
  groups: [{ tags: { team: "*" } }]
  rotation: { onDrift: true }
  launch: { timeout: 1m }
  notifications: arn:aws:sns:us-east-1:111122223333:alerts
groups:
  - { name: workers, tags: { team: a } }
  - { name: says-so, tags: { team: a, kubernetes.io/cluster/other: owned } }
  - { name: no-nodes }
  - { name: was-empty, tags: { team: a }, joinsAfter: never }
otherHooks: [{ name: eks-node-lifecycle-other-terminate, group: no-nodes }]
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, group: no-nodes, stale: true }
timeline:
  - { at: 1s, tag: no-nodes, tags: { team: b } }
  - { at: 5s, launch: i-0c, group: was-empty, joinsAfter: never, stale: true }
  - { at: 3m, rotate: {} }
until: 13m
expect:
  groups:
    - { where: { name: workers }, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }
    - { where: { name: says-so }, each: { hooks: [] } }
    - { where: { name: no-nodes }, each: { hooks: [eks-node-lifecycle-other-terminate], tags: { keys: [team] } } }
    - { where: { name: was-empty }, each: { hooks: [], tags: { keys: [team] } } }
  instances: [{ count: 3, each: { state: InService } }]
  executions:
    - { where: { machine: launch }, count: 1, each: { error: unverified } }
    - { where: { machine: rotate }, count: 1, each: { output: { replaced: 0 } } }
  requests: [{ where: { operation: PutLifecycleHook }, count: 0 }]
  notifications:
    - { where: { subject: "eks-node-lifecycle: setup broken", message: { contains: no-nodes } }, count: 2 }
