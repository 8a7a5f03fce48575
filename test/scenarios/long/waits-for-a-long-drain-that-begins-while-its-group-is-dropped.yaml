description: A drain of 12 minutes begins while the clean-up deletes the group's warm pool, and the hooks wait for it
config: { clusterName: demo, groups: [{ name: workers, warmPool: { state: running } }, batch] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow, annotations: { testbed/shutdown: 12m } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 900, containers: [{ name: main, image: slow }] }
timeline:
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - at: 20s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: pooled, annotations: { testbed/shutdown: 1m } }
        spec: { nodeName: b, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - { at: 30s, deploy: { clusterName: demo, groups: [batch] } }
  - { on: { operation: create pods/eviction, target: default/pooled }, terminate: i-0a }
expect:
  completedAfterPods: true
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null, endedAt: { min: 750 } } }
  pods:
    - { count: 2, each: { signalledBy: eviction, ended: exited } }
  groups:
    - { where: { name: workers }, each: { hooks: [] } }
