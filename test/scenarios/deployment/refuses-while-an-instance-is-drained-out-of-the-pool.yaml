description: A running instance leaves the warm pool with a pod on it, and neither a dropped group nor a deletion cuts that short
config: { clusterName: demo, groups: [{ name: workers, warmPool: { state: running } }] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - at: 30s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: slow, annotations: { testbed/shutdown: 2m } }
        spec: { nodeName: a, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: slow }] }
  - { at: 40s, terminate: i-0a }
  - { at: 60s, deploy: { clusterName: demo } }
  - { at: 90s, destroy: true }
expect:
  completedAfterPods: true
  deployments:
    - { where: { status: UPDATE_ROLLBACK_COMPLETE }, each: { reason: { contains: A drain is open on i-0a } } }
    - { where: { status: DELETE_FAILED }, each: { reason: { contains: A drain is open on i-0a } } }
  pods:
    - { count: 1, each: { signalledBy: eviction, ended: exited } }
