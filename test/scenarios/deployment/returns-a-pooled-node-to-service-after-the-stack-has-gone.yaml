description: An instance that was drained into the warm pool takes pods when it returns, with no gate left to uncordon it
instances:
  - { id: i-0a, node: a }
  - { id: i-0d, warm: true }
manifests: [../manifests/web-under-budget.yaml]
config: { clusterName: demo, groups: [workers], drain: { timeout: 10s } }
timeline:
  # The sweeper may not delete the Nodes of stopped instances, so they stay.
  - { at: 0s, fault: kubernetes, mode: forbidden, operation: delete nodes }
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 2m, destroy: true }
  - { at: 3m, launch: i-0a, from: WarmPool }
until: 5m
expect:
  deployments:
    - { count: 1, each: { status: DELETE_COMPLETE } }
  nodes:
    - { where: { name: a }, each: { unschedulable: false, annotations: { keys: [] } } }
  pods:
    - { where: { node: a, boundAt: { min: 180 } }, each: { readyAt: { not: null } } }
