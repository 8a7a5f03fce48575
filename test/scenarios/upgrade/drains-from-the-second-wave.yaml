description: The release begins the second wave, and the working tree ends it with every grace period whole
release: 0129088
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests:
  - manifests/web.yaml
  - apiVersion: v1
    kind: Pod
    metadata: { name: critical, annotations: { testbed/shutdown: 170s } }
    spec:
      nodeName: a
      priorityClassName: system-cluster-critical
      terminationGracePeriodSeconds: 180
      containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, terminate: i-0a }
  - on: { operation: create pods/eviction, target: default/critical }
    deploy: { clusterName: demo, groups: [workers] }
expect:
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: drain }
      count: 1
      each:
        from: { contains: "0129088" }
        to: working tree
        input: { state: { memory: { wave: { number: 2 } } } }
  executions:
    - where: { machine: drain }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: drained, evictedPods: 2 } }
  actions:
    - { count: 1, each: { result: CONTINUE, closedBy: product, closedAt: { max: 330 } } }
  completedAfterPods: true
  serving: [{ labels: { app: web }, atLeast: 1 }]
  pods:
    - { where: { node: a, labels: { app: web } }, count: 1, each: { graceSeconds: 90, ended: exited } }
    - { where: { name: critical }, count: 1, each: { signalledAt: { min: 80 }, graceSeconds: 180, ended: exited } }
    - { where: { signalledBy: delete }, count: 0 }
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
