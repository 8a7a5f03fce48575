description: The deletion is refused, the rotation puts the group back, and a second deletion works
config: { clusterName: demo, groups: [workers], drain: { timeout: 2m } }
groups: [{ name: workers, max: 1, joinsAfter: 5s, readyAfter: 1s }]
instances:
  - { id: i-0a, node: a, stale: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, rotate: {} }
  - { at: 60s, destroy: true }
  - { at: 4m, destroy: true }
expect:
  deployments:
    - { where: { at: { max: 90 } }, each: { status: DELETE_FAILED, reason: { contains: A rotation is under way } } }
    - { where: { at: { min: 90 } }, each: { status: DELETE_COMPLETE } }
  nodes:
    - { where: { name: a }, each: { unschedulable: false, taints: [], annotations: { keys: [] } } }
  groups:
    - { count: 1, each: { desired: 1, max: 1, tags: { keys: [] } } }
