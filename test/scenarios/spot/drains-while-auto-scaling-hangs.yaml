description: EC2's tags show whose the instances are. Ours is drained with its budget kept, and the other is not touched
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
  - { id: i-0f, node: foreign, group: others, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: shop }
    spec:
      replicas: 2
      selector: { matchLabels: { app: shop } }
      template:
        metadata: { labels: { app: shop }, annotations: { testbed/startup: 10s } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: shop }
    spec: { minAvailable: 1, selector: { matchLabels: { app: shop } } }
timeline:
  - { at: 0s, fault: autoscaling, mode: hang }
  - { at: 0s, spot: i-0a }
  - { at: 0s, spot: i-0f }
until: 100s
expect:
  outages: [{ count: 0 }]
  pods: [{ where: { node: a }, count: 2, each: { signalledBy: eviction, ended: exited, endedAt: { max: 30 } } }]
  nodes: [{ where: { name: foreign }, count: 1, each: { unschedulable: false } }]
