description: We deregister nothing, and wait only for what the cluster's controller is draining (b)
config: { clusterName: demo, groups: [{ name: workers, warmPool: { reuseOnScaleIn: true } }] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
targetGroups: [{ name: web, instances: [i-0a, i-0b], delay: 2m }]
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - { at: 3s, deregister: i-0b, targetGroup: web }
expect:
  actions:
    - where: { instance: i-0a }
      count: 1
      each: { result: CONTINUE, closedBy: product, closedAt: { min: 2, max: 45 } }
    - where: { instance: i-0b }
      count: 1
      each: { result: CONTINUE, closedBy: product, closedAt: { min: 123, max: 150 } }
  nodes:
    - { count: 2, each: { labels: { node.kubernetes.io/exclude-from-external-load-balancers: "true" } } }
  requests:
    - { where: { operation: DeregisterTargets }, count: 0 }
