description: The group that a rotation holds cannot be dropped, and keeps its gate. A later one can, and is skipped
config: { clusterName: demo, groups: [one, two] }
groups: [{ name: one, joinsAfter: 90s, readyAfter: 1s }, { name: two }]
instances:
  - { id: i-0a, node: a, group: one, stale: true }
  - { id: i-0b, node: b, group: two, stale: true }
timeline:
  - { at: 0s, rotate: {} }
  - { at: 30s, deploy: { clusterName: demo, groups: [two] } }
  - { at: 60s, deploy: { clusterName: demo, groups: [one] } }
expect:
  deployments:
    - { where: { at: { max: 59 } }, each: { status: UPDATE_ROLLBACK_COMPLETE, reason: { contains: group one } } }
    - { where: { at: { min: 59 } }, each: { status: UPDATE_COMPLETE, reason: null } }
  actions:
    - { where: { transition: launch }, count: 1, each: { closedAt: { min: 90 } } }
  executions:
    - where: { machine: rotate }
      count: 1
      each: { output: { outcome: rotated, replaced: 1, message: { contains: Group two is no longer managed } } }
  nodes:
    - { where: { name: b }, each: { unschedulable: false, taints: [], annotations: { keys: [] } } }
  groups:
    - { count: 2, each: { desired: 1, max: 2, tags: { keys: [] } } }
  requests:
    - { where: { status: 403 }, count: 0 }
