description: Controllers make their own pods again, a bound claim gets a new volume, and an operator's pod keeps its owner
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/dump.yaml]
timeline: [{ at: 0s, terminate: i-0a }]
expect:
  actions: [{ count: 1, each: { result: CONTINUE, closedBy: product } }]
  serving: [{ labels: { app: web }, atLeast: 1 }]
  pods:
    - { where: { node: a }, count: 4, each: { namespace: shop, signalledBy: eviction } }
    - { where: { labels: { app: web }, node: a }, count: 2 }
    - { where: { name: orders-1 }, count: 1, each: { owner: Database/orders } }
    - { where: { name: stray }, count: 1, each: { owner: null } }
  volumes: [{ count: 1, each: { node: a, detachedAt: { not: null } } }]
  warnings:
    - { where: { subject: Node }, count: 1 }
    - { where: { subject: PriorityClass }, count: 1, each: { message: { contains: (storefront) } } }
    - { where: { subject: Pod, message: { contains: nothing runs their Database } }, count: 1 }
    - { where: { subject: Pod, message: { contains: their ReplicaSet is not in the manifests } }, count: 1 }
    - { where: { message: { contains: pods Ready } }, count: 0 }
