description: Lambda loses the pass that deletes a pod. Then the cluster fails and the instance dies, so the record is never read
config: { clusterName: demo, groups: [workers], drain: { timeout: 30s } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: shop }
    spec:
      replicas: 1
      selector: { matchLabels: { app: shop } }
      template:
        metadata: { labels: { app: shop } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: shop }
    spec: { minAvailable: 1, selector: { matchLabels: { app: shop } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { on: { operation: delete pods }, fault: lambda, mode: lost-reply, times: 1 }
  - { on: { operation: delete pods, when: after }, fault: kubernetes, mode: error }
  - { at: 100s, kill: i-0a }
expect:
  pods: [{ where: { instance: i-0a }, count: 1, each: { signalledBy: delete } }]
  executions:
    - where: { machine: drain }
      count: 1
      each: { error: cluster-unreachable, cause: { contains: may have lost a pass } }
