description: A group that has stopped matching retains an instance. Its release is drained, and then the hooks go
config: { clusterName: demo, groups: [{ tags: { team: "*" }, drain: { timeout: 20s, onTimeout: retain } }] }
groups: [{ name: workers, retain: true, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests:
  - ../manifests/quick.yaml
  - {
      apiVersion: policy/v1,
      kind: PodDisruptionBudget,
      metadata: { name: held },
      spec: { minAvailable: 9, selector: {} },
    }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 1s, tag: workers, tags: { team: null } }
  - { at: 200s, terminate: i-0a }
until: 6m
expect:
  pods: [{ where: { name: quick }, each: { signalledAt: { min: 200 }, ended: exited } }]
  groups: [{ each: { hooks: [] } }]
