description: Lambda comes back with little time left, and a pass follows soon enough for the pod's grace period
config: { clusterName: demo, groups: [workers], drain: { deadline: 5m, timeout: 5m } }
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 40s } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 45, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, fault: lambda, mode: error, for: 190s }
  - { at: 0s, terminate: i-0a }
expect:
  pods:
    - { where: { name: web }, count: 1, each: { ended: exited } }
  actions:
    - { count: 1, each: { closedBy: product, closedAt: { max: 300 } } }
