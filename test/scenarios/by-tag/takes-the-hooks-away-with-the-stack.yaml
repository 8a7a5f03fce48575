description: Neither the last entry nor the stack can go during a drain. Afterwards the hooks, our tag and a pooled Node's cordon go
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }, { name: erased, tags: { team: b } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }, { id: i-0d, warm: true }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 10s, deploy: { clusterName: demo } }
  - { at: 30s, destroy: true }
  - { at: 310s, tag: erased, tags: { team: b }, only: true }
  - { at: 310s, destroy: true }
expect:
  completedAfterPods: true
  deployments:
    - { where: { at: { max: 29 } }, each: { status: UPDATE_ROLLBACK_COMPLETE, reason: { contains: i-0a } } }
    - { where: { at: { min: 29, max: 300 } }, each: { status: DELETE_FAILED, reason: { contains: i-0a } } }
    - { where: { at: { min: 300 } }, each: { status: DELETE_COMPLETE } }
  groups: [{ count: 2, each: { hooks: [], tags: { keys: [team] } } }]
  nodes: [{ where: { name: a }, each: { unschedulable: false, annotations: { keys: [] } } }]
