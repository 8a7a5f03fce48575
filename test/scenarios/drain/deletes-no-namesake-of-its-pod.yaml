description: Just before the delete that overrides a budget, a pod of the same name on another node replaces ours. That one runs on
config: { clusterName: demo, groups: [workers], drain: { timeout: 20s } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: db-0, labels: { app: db } }
    # With no grace period, its name is free as soon as it is deleted.
    spec: { nodeName: a, terminationGracePeriodSeconds: 0, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: db }
    spec: { minAvailable: 1, selector: { matchLabels: { app: db } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - on: &delete { operation: delete pods, target: default/db-0 }
    delete: { apiVersion: v1, kind: Pod, name: db-0 }
  - on: *delete
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: db-0, labels: { app: db } }
        spec: { nodeName: b, containers: [{ name: main, image: app }] }
expect:
  pods:
    - { where: { name: db-0, node: b }, count: 1, each: { signalledAt: null, ended: null } }
  requests:
    - { where: { operation: delete pods }, each: { status: 409 } }
  executions:
    - { where: { machine: drain }, count: 1, each: { status: SUCCEEDED, output: { outcome: drained } } }
