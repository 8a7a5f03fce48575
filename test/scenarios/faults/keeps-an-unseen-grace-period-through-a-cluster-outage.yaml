description: Lambda loses the pass that evicts a pod, and the cluster then fails for good
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      serviceName: db
      replicas: 1
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db }, annotations: { testbed/shutdown: 9m } }
        spec: { terminationGracePeriodSeconds: 600, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - { on: { operation: create pods/eviction }, fault: lambda, mode: lost-reply, times: 1 }
  - { at: 50s, fault: kubernetes, mode: error }
expect:
  completedAfterPods: true
  pods: [{ where: { node: a }, count: 1, each: { signalledBy: eviction, ended: exited } }]
  executions: [{ where: { machine: drain }, count: 1, each: { error: cluster-unreachable } }]
