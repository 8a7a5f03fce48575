description: The record of an override hangs at the deadline, and the pod gets its SIGTERM all the same
config: { clusterName: demo, groups: [workers], drain: { timeout: unlimited, deadline: 5m } }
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
        metadata: { labels: { app: shop }, annotations: { testbed/shutdown: 1s } }
        spec: { terminationGracePeriodSeconds: 1, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: shop }
    spec: { minAvailable: 1, selector: { matchLabels: { app: shop } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 4m, fault: kubernetes, mode: hang, operation: patch nodes }
expect:
  completedAfterPods: true
  pods: [{ where: { node: a }, count: 1, each: { signalledBy: delete } }]
  executions: [{ where: { machine: drain }, count: 1, each: { cause: { contains: budget default/shop } } }]
