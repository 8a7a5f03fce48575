description: Someone else completes the action before the cordon (a), before the eviction (b), during the wait (c) and before the completion (d)
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
  - { id: i-0c, node: c }
  - { id: i-0d, node: d }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow-a, annotations: { testbed/shutdown: 11h } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 43200, containers: [{ name: main, image: app }] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow-b, annotations: { testbed/shutdown: 11h } }
    spec: { nodeName: b, terminationGracePeriodSeconds: 43200, containers: [{ name: main, image: app }] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: slow-c, annotations: { testbed/shutdown: 11h } }
    spec: { nodeName: c, terminationGracePeriodSeconds: 43200, containers: [{ name: main, image: app }] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: quick }
    spec: { nodeName: d, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 0s, terminate: i-0b }
  - { at: 0s, terminate: i-0c }
  - { at: 0s, terminate: i-0d }
  - { on: { operation: patch nodes, target: a }, complete: i-0a }
  - { on: { operation: create pods/eviction, target: default/slow-b }, complete: i-0b }
  - { at: 2m, complete: i-0c }
  - { on: { operation: CompleteLifecycleAction, target: i-0d }, complete: i-0d }
expect:
  actions:
    - { count: 4, each: { result: CONTINUE, closedAt: { max: 190 } } }
  executions:
    - { where: { machine: drain }, count: 4, each: { endedAt: { max: 190 } } }
    - { where: { error: released-early }, count: 3, each: { cause: { contains: default/slow- } } }
    - { where: { machine: drain, status: SUCCEEDED }, count: 1, each: { name: { contains: i-0d } } }
  requests:
    - { where: { operation: CompleteLifecycleAction }, count: 4 }
