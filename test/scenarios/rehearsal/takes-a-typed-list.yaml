description: The items of a typed list are applied, whether or not they state their kind
instances: [{ id: i-0a, node: a }]
manifests:
  - { apiVersion: v1, kind: ConfigMapList, items: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: one } }] }
  - {
      apiVersion: v1,
      kind: PodList,
      items: [{ metadata: { name: bare }, spec: { containers: [{ name: main, image: app }] } }],
    }
timeline: [{ at: 0s, terminate: i-0a }]
expect:
  actions: [{ where: { instance: i-0a }, each: { closedBy: product } }]
  pods: [{ where: { name: bare }, each: { signalledBy: eviction } }]
  warnings: [{ count: 0 }]
