description: Dumped pods run on the node that they name, also the last to join, and a node can have GPUs
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, allocatable: { nvidia.com/gpu: 1 } }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: one, resourceVersion: "7" }
    spec: &onB { nodeName: b, containers: [{ name: main, image: app, resources: { requests: { cpu: 64 } } }] }
  - { apiVersion: v1, kind: Pod, metadata: { name: two, resourceVersion: "8" }, spec: *onB }
  - apiVersion: v1
    kind: Pod
    metadata: { name: trainer }
    spec: { containers: [{ name: main, image: app, resources: { limits: { nvidia.com/gpu: 1 } } }] }
timeline: [{ at: 0s, terminate: i-0b }]
expect:
  pods: [{ where: { node: b }, count: 3, each: { signalledBy: eviction } }]
