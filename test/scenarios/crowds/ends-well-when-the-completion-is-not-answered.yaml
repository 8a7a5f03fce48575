description: A completion that worked and was never answered is not taken for another tool's
instances: [{ id: i-01, node: n, count: 7 }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 10s } }
    spec: { nodeName: n-1, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, fault: autoscaling, mode: lost-reply, operation: CompleteLifecycleAction, times: 7 }
  - { at: 0s, terminate: i-01, count: 7 }
expect:
  completedAfterPods: true
  executions: [{ where: { machine: drain }, count: 7, each: { output: { outcome: drained } } }]
