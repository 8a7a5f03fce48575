description: Just before the eviction arrives, a pod of the same name on another node replaces ours. That one runs on
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: db-0 }
    # With no grace period, its name is free as soon as it is deleted.
    spec: { nodeName: a, terminationGracePeriodSeconds: 0, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - on: &eviction { operation: create pods/eviction, target: default/db-0 }
    delete: { apiVersion: v1, kind: Pod, name: db-0 }
  - on: *eviction
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: db-0 }
        spec: { nodeName: b, containers: [{ name: main, image: app }] }
expect:
  pods:
    - { where: { name: db-0, node: b }, count: 1, each: { signalledAt: null, ended: null } }
  requests:
    - { where: { operation: create pods/eviction }, each: { status: 409 } }
  executions:
    - { where: { machine: drain }, count: 1, each: { status: SUCCEEDED, output: { outcome: drained, evictedPods: 0 } } }
