description: The launch hook of a group that has stopped matching is gone, and the other stays for a drain that has just begun
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 1s, tag: workers, tags: { team: null } }
  - { on: { operation: DeleteLifecycleHook, when: after }, terminate: i-0a }
until: 6m
expect:
  pods: [{ where: { name: slow }, each: { ended: exited } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
