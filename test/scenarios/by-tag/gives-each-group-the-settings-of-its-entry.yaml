description: A name wins over tags, and then the first match. A change of tags reaches the hooks, and a deleted hook comes back
config:
  clusterName: demo
  groups:
    - { tags: { tier: quick }, drain: { timeout: 20s } }
    - { tags: { tier: "*" }, drain: { timeout: 60s } }
    - { name: named, drain: { timeout: 100s } }
groups:
  - { name: named, tags: { tier: quick } }
  - { name: first, tags: { tier: quick } }
  - { name: moved, tags: { tier: quick } }
instances:
  - { id: i-0a, node: a, group: named }
  - { id: i-0b, node: b, group: first }
  - { id: i-0c, node: c, group: moved }
  - { id: i-0d, node: d, group: named, spare: true }
manifests:
  - {
      apiVersion: policy/v1,
      kind: PodDisruptionBudget,
      metadata: { name: held },
      spec: { minAvailable: 9, selector: {} },
    }
  - { apiVersion: v1, kind: Pod, metadata: { name: a }, spec: { nodeName: a, containers: [{ name: main, image: x }] } }
  - { apiVersion: v1, kind: Pod, metadata: { name: b }, spec: { nodeName: b, containers: [{ name: main, image: x }] } }
  - { apiVersion: v1, kind: Pod, metadata: { name: c }, spec: { nodeName: c, containers: [{ name: main, image: x }] } }
timeline:
  - { at: 1s, tag: moved, tags: { tier: slow } }
  - { at: 1s, deleteHook: first }
  - { at: 100s, terminate: i-0a }
  - { at: 100s, terminate: i-0b }
  - { at: 100s, terminate: i-0c }
expect:
  pods:
    - { where: { name: a }, each: { signalledAt: { min: 200, max: 215 } } }
    - { where: { name: b }, each: { signalledAt: { min: 120, max: 135 } } }
    - { where: { name: c }, each: { signalledAt: { min: 160, max: 175 } } }
  groups:
    - { where: { name: named }, each: { tags: { keys: [tier] } } }
    - { count: 3, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }
