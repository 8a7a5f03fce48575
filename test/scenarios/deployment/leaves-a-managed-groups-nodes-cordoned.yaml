description: Dropping one group clears its own pooled Node, and not that of a group which keeps its gate
config: { clusterName: demo, groups: [workers, batch] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0c, node: c, group: batch }
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0c, to: WarmPool }
  - { at: 70s, deploy: { clusterName: demo, groups: [batch] } }
expect:
  nodes:
    - { where: { name: a }, each: { unschedulable: false, annotations: { keys: [] } } }
    - { where: { name: c }, each: { unschedulable: true } }
