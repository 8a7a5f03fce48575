description: A rotation and a drain begin on the release, go on in the working tree, and end on the release again
release: 0129088
config: &config { clusterName: demo, groups: [workers, batch] }
instances:
  - { id: i-0a, node: a, stale: true }
  - { id: i-0b, node: b }
  - { id: i-0c, node: c, group: batch, spare: true, taints: [{ key: batch, effect: NoSchedule }] }
groups: [{ name: workers, max: 2, joinsAfter: 2s, readyAfter: 100s }]
manifests:
  - manifests/web.yaml
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow, annotations: { testbed/shutdown: 290s } }
    spec: { nodeName: c, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, rotate: { groups: [workers] } }
  - { at: 0s, terminate: i-0c }
  - { on: { operation: SetDesiredCapacity }, deploy: { config: *config } }
  - { on: { operation: create pods/eviction, caller: rotate }, deploy: { config: *config }, release: 0129088 }
expect:
  deployments:
    - { count: 2, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: rotate, from: &old { contains: "0129088" }, to: working tree }
      count: 1
      each: { input: { state: { memory: { work: { phase: launch } } } } }
    - where: { machine: rotate, from: working tree, to: *old }
      count: 1
      each: { input: { state: { memory: { work: { phase: drain } } } } }
    - { where: { machine: drain, execution: { contains: i-0c }, from: *old, to: working tree }, count: 1 }
    - { where: { machine: drain, execution: { contains: i-0c }, from: working tree, to: *old }, count: 1 }
  executions:
    - { where: { machine: rotate }, count: 1, each: { output: { outcome: rotated, replaced: 1 } } }
    - { where: { machine: drain, name: { contains: i-0c } }, count: 1, each: { output: { outcome: drained } } }
    - { where: { status: { not: SUCCEEDED } }, count: 0 }
  actions:
    - { count: 3, each: { result: CONTINUE, closedBy: product } }
  completedAfterPods: true
  serving: [{ labels: { app: web }, atLeast: 1 }]
  movesAtMost: 1
  pods:
    - { where: { node: a }, count: 1, each: { signalledBy: eviction, graceSeconds: 90, ended: exited } }
    - { where: { name: slow }, count: 1, each: { signalledBy: eviction, graceSeconds: 300, ended: exited } }
  instances:
    - { where: { state: InService }, count: 2, each: { stale: false } }
  groups:
    - where: { name: workers }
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
