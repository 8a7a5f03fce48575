description: Lambda loses the reply of the pass that deletes a pod, which is gone before the retry. The Node's record tells of it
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
expect:
  executions:
    [{ where: { machine: drain }, count: 1, each: { error: forced, cause: { contains: budget default/shop } } }]
