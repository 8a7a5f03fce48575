description: The release begins a Spot drain, and the working tree sees its last pod stop before the instance goes
release: 0129088
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests: [manifests/web.yaml]
targetGroups: [{ name: web, instances: [i-0a], delay: 30s }]
timeline:
  - { at: 0s, spot: i-0a }
  - { on: { operation: create pods/eviction }, deploy: { clusterName: demo, groups: [workers] } }
expect:
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: interruption }
      count: 1
      each:
        from: { contains: "0129088" }
        to: working tree
        input: { state: { memory: { evicted: 1, reclaimedAt: { not: null } } } }
  executions:
    - where: { machine: interruption }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: drained, evictedPods: 1 }, endedAt: { min: 80, max: 120 } }
  serving: [{ labels: { app: web }, atLeast: 1 }]
  pods:
    - { where: { node: a }, count: 1, each: { signalledBy: eviction, graceSeconds: 90, ended: exited } }
  targets:
    - { count: 1, each: { drainedAt: { max: 120 } } }
  groups:
    - count: 1
      each:
        desired: 2
        max: 4
        tags: { keys: [] }
        hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate]
  nodes:
    - where: { name: b }
      count: 1
      each: { unschedulable: false, annotations: { keys: [] }, taints: [] }
