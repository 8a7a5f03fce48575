description: The working tree takes up the search where the release left it, and waits for what either of them found
release: 0129088
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests: [manifests/web.yaml]
# The search goes in order of name, and these are more than one pass has time for.
targetGroups:
  - { name: a-first, instances: [i-0a], delay: 5m }
  - { name: other, count: 300, instances: [i-0b] }
  - { name: z-last, instances: [i-0a], delay: 10s }
timeline:
  - { at: 0s, terminate: i-0a }
  - on: &moment { operation: DeregisterTargets }
    deploy: { clusterName: demo, groups: [workers] }
  # The next pass is kept waiting until the deployment is over, however slow the machine is.
  - { on: *moment, fault: lambda, mode: throttle, caller: drain, for: 1m }
expect:
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: drain }
      count: 1
      each:
        from: { contains: "0129088" }
        to: working tree
        input: { state: { memory: { balancers: { searched: false, holding: [{ contains: a-first }] } } } }
  executions:
    - where: { machine: drain }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: drained, evictedPods: 1 } }
  targets:
    - { where: { instance: i-0a }, count: 2, each: { drainedAt: { not: null } } }
    - { where: { instance: i-0b, deregisteredAt: { not: null } }, count: 0 }
  requests:
    # The search does not start again. Only a call that the end of a pass cut off is repeated.
    - { where: { operation: DescribeTargetHealth, target: { contains: other } }, count: { min: 300, max: 305 } }
  actions:
    - { count: 1, each: { result: CONTINUE, closedBy: product, closedAt: { min: 300, max: 480 } } }
  completedAfterPods: true
  serving: [{ labels: { app: web }, atLeast: 1 }]
  pods:
    - { where: { node: a }, count: 1, each: { signalledBy: eviction, graceSeconds: 90, ended: exited } }
  groups:
    - count: 1
      each:
        desired: 1
        max: 4
        tags: { keys: [] }
        hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate]
  nodes:
    - where: { name: b }
      count: 1
      each: { unschedulable: false, annotations: { keys: [] }, taints: [] }
