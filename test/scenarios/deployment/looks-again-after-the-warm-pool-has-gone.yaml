description: A drain that begins while the deletion waits for the warm pool keeps its hook and its grace period
config: { clusterName: demo, groups: [{ name: workers, warmPool: { state: running } }] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow, annotations: { testbed/shutdown: 3m } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: slow }] }
timeline:
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - at: 20s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: pooled, annotations: { testbed/shutdown: 1m } }
        spec: { nodeName: b, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - { at: 30s, destroy: true }
  - { on: { operation: create pods/eviction, target: default/pooled }, terminate: i-0a }
expect:
  completedAfterPods: true
  deployments:
    - { count: 1, each: { status: DELETE_FAILED, reason: { contains: A drain is open on i-0a }, endedAt: { min: 90 } } }
  pods:
    - { count: 2, each: { signalledBy: eviction, ended: exited } }
  groups:
    - { count: 1, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }
