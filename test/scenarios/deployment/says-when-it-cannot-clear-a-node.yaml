description: >-
  With the cluster down, a group with no pooled instance is dropped at once. A deletion that would leave a pooled Node
  cordoned fails and says so, and works when it is tried again
config: { clusterName: demo, groups: [workers, batch] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0c, node: c, group: batch }
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 60s, fault: kubernetes, mode: error, for: 7m }
  - { at: 60s, deploy: { clusterName: demo, groups: [workers] } }
  - { at: 2m, destroy: true }
  - { at: 9m, destroy: true }
expect:
  deployments:
    - { where: { operation: deploy }, each: { status: UPDATE_COMPLETE, reason: null, endedAt: { max: 119 } } }
    - { where: { status: DELETE_FAILED }, count: 1, each: { reason: { contains: kubectl uncordon } } }
    - { where: { status: DELETE_COMPLETE }, count: 1 }
  nodes:
    - { where: { name: a }, each: { unschedulable: false, annotations: { keys: [] } } }
