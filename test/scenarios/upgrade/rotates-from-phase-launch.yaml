description: The release adds capacity, and the working tree waits for the new node and adds no more
release: 0129088
instances:
  - { id: i-0a, node: a, stale: true }
  - { id: i-0b, node: b }
groups: [{ name: workers, max: 2, joinsAfter: 2s, readyAfter: 1s }]
manifests: [manifests/web.yaml]
timeline:
  - { at: 0s, rotate: {} }
  # The pass ends once desired capacity is raised.
  - on: &moment { operation: SetDesiredCapacity }
    deploy: { clusterName: demo, groups: [workers] }
  # The next pass is kept waiting until the deployment is over, however slow the machine is.
  - { on: *moment, fault: lambda, mode: throttle, caller: rotate, for: 1m }
expect:
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: rotate }
      count: 1
      each:
        from: { contains: "0129088" }
        to: working tree
        input: { state: { memory: { work: { phase: launch } } } }
  executions:
    - { where: { machine: rotate }, count: 1, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 1 } } }
    - { where: { status: { not: SUCCEEDED } }, count: 0 }
  actions:
    - { count: { min: 2 }, each: { result: CONTINUE, closedBy: product } }
  completedAfterPods: true
  serving: [{ labels: { app: web }, atLeast: 1 }]
  readyNodes: { atLeast: 2 }
  movesAtMost: 1
  pods:
    - where: { signalledAt: { not: null } }
      each: { signalledBy: eviction, graceSeconds: 90, ended: exited }
  requests:
    - { where: { operation: SetDesiredCapacity }, count: 1 }
  instances:
    - { where: { stale: true, state: { not: Terminated } }, count: 0 }
    - { where: { state: InService }, count: 2 }
  groups:
    - count: 1
      each:
        desired: 2
        max: 2
        tags: { keys: [] }
        hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate]
  nodes:
    - { where: { annotations: { keys: { contains: eks-node-lifecycle/rotation } } }, count: 0 }
    - { where: { taints: { contains: { key: eks-node-lifecycle/outgoing } } }, count: 0 }
    - where: { name: { contains: i-0f } }
      count: 1
      each: { unschedulable: false, annotations: { keys: [] }, taints: [] }
    - where: { name: b }
      count: 1
      each: { unschedulable: false, annotations: { keys: [] }, taints: [] }
