description: A crowd puts off reading the hook, but not for so long that one of 30 seconds times out
groups: [{ name: workers, hookHeartbeatTimeout: 30s }]
instances: [{ id: i-01, node: n, count: 7 }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 2m } }
    spec: { nodeName: n-1, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
timeline: [{ at: 0s, terminate: i-01, count: 7 }]
expect:
  completedAfterPods: true
  actions: [{ count: 7, each: { closedBy: product } }]
  pods: [{ count: 1, each: { ended: exited } }]
