description: A folder with an operator, whose webhooks have no backend, and workloads that cannot all have their pods
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/chart]
timeline: [{ at: 0s, terminate: i-0a }]
expect:
  actions: [{ count: 1, each: { result: CONTINUE, closedBy: product } }]
  pods:
    - { where: { node: a }, count: 2, each: { signalledBy: eviction } }
    - { where: { name: queue-0 }, count: 1, each: { owner: Queue/jobs } }
  volumes: [{ where: { node: a }, count: 1, each: { detachedAt: { not: null } } }]
  warnings:
    - { where: { subject: ValidatingWebhookConfiguration }, each: { message: { contains: may refuse an eviction } } }
    - { where: { subject: Queue.example.com }, each: { message: { contains: nothing runs custom resources } } }
    - { where: { subject: Monitor.example.org }, each: { message: { contains: nothing runs custom resources } } }
    - { where: { subject: Deployment default/trainer }, each: { message: { contains: node affinity/selector } } }
    - { where: { subject: StatefulSet locked/root }, each: { message: { contains: violates PodSecurity } } }
    - { where: { subject: Deployment operators/operator }, count: 0 }
