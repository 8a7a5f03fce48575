description: >-
  A dropped group's pooled Node loses our cordon and label once it no longer looks Ready, and the other group's keeps
  them until the stack goes. Someone else's cordon stays, and so does that of a terminated instance
config: { clusterName: demo, groups: [workers, batch] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, unschedulable: true }
  - { id: i-0c, node: c, group: batch }
  - { id: i-0d, node: d }
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - { at: 0s, terminate: i-0c, to: WarmPool }
  - { at: 0s, terminate: i-0d }
  - { at: 20s, deploy: { clusterName: demo, groups: [batch] } }
  - { at: 3m, destroy: true }
expect:
  deployments:
    - { where: { operation: deploy }, each: { status: UPDATE_COMPLETE, reason: null, endedAt: { min: 50, max: 120 } } }
    - { where: { operation: destroy }, each: { status: DELETE_COMPLETE } }
  nodes:
    - { where: { unschedulable: false }, count: 2 }
    - { where: { name: b }, each: { unschedulable: true, annotations: { keys: [] } } }
    - { where: { name: d }, each: { unschedulable: true } }
    - where: { labels: { keys: { contains: node.kubernetes.io/exclude-from-external-load-balancers } } }
      count: 1
      each: { name: d }
