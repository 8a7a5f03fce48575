description: Dropping one group clears its own pooled Node, and not that of a group which keeps its gate
config: { clusterName: demo, groups: [workers, batch] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0c, node: c, group: batch }
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0c, to: WarmPool }
  - { at: 70s, deploy: { clusterName: demo, groups: [batch] } }
expect:
  nodes:
    - { where: { name: a }, each: { unschedulable: false, annotations: { keys: [] } } }
    - { where: { name: c }, each: { unschedulable: true } }
