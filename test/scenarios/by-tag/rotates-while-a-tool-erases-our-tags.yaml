description: Our tags are erased three times in a rotation at the maximum. It loses no right and forgets no capacity
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, max: 3, tags: { team: a }, joinsAfter: 30s, readyAfter: 5s }]
instances:
  - { id: i-01, node: a, stale: true, count: 3 }
  - { id: i-0d, warm: true, stale: true }
manifests: [../manifests/web-under-budget.yaml]
timeline:
  - { at: 0s, tag: workers, tags: { team: a }, only: true }
  - { at: 1s, rotate: {} }
  - { on: { operation: SetDesiredCapacity, nth: 2, when: after }, tag: workers, tags: { team: a }, only: true }
  - { on: { operation: TerminateInstanceInAutoScalingGroup, nth: 3 }, tag: workers, tags: { team: a }, only: true }
  - { on: { operation: create pods/eviction, nth: 2 }, tag: workers, tags: { team: a }, only: true }
expect:
  serving: [{ labels: { app: web }, atLeast: 3 }]
  executions: [{ where: { machine: rotate }, count: 1, each: { output: { outcome: rotated, replaced: 4 } } }]
  groups: [{ each: { desired: 3, max: 3, hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }]
  instances: [{ where: { state: InService }, count: 3, each: { stale: false } }]
  requests: [{ where: { status: 403 }, count: 0 }]
