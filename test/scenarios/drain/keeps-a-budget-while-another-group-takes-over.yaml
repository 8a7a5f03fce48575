description: A group is emptied 10 s before its successor is scaled out, and the budget waits for the new node
config: { clusterName: demo, groups: [old, new] }
groups: [{ name: new, max: 1 }]
instances: [{ id: i-0a, node: a, group: old }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: shop }
    spec:
      replicas: 2
      selector: { matchLabels: { app: shop } }
      template:
        metadata: { labels: { app: shop } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: shop }
    spec: { minAvailable: 1, selector: { matchLabels: { app: shop } } }
timeline:
  - { at: 0s, resize: old, desired: 0, max: 0 }
  - { at: 10s, launch: i-0b, node: b, group: new }
expect:
  outages: [{ count: 0 }]
  executions: [{ where: { machine: drain }, count: 1, each: { output: { outcome: drained } } }]
