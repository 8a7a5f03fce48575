description: Lambda is down and heartbeats are throttled, on a hook that times out in 5 minutes, and the pod still gets its time
groups: [{ name: workers, hookHeartbeatTimeout: 5m }]
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 20m } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 1800, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 3m, fault: lambda, mode: hang, for: 15m }
  - { at: 3m, fault: autoscaling, mode: throttle, operation: RecordLifecycleActionHeartbeat, times: 6 }
  - { at: 10m, fault: autoscaling, mode: throttle, operation: RecordLifecycleActionHeartbeat, for: 2m }
expect:
  pods:
    - { where: { name: web }, count: 1, each: { ended: exited } }
  actions:
    - { count: 1, each: { closedBy: product } }
