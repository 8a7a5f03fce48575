description: A deletion right after a stop waits for the roll-back, and then takes the tag of the tried template away
config: { clusterName: demo, groups: [workers], rotation: { onDrift: true } }
groups: [{ name: workers, max: 1, joinsAfter: 5s, readyAfter: 1s }]
instances:
  - { id: i-0a, node: a, stale: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 2m, abort: rotate }
  - { at: 125s, destroy: true }
expect:
  deployments:
    - { count: 1, each: { status: DELETE_COMPLETE, endedAt: { min: 180 } } }
  executions:
    - { where: { name: { contains: drift-workers } }, count: 1, each: { status: ABORTED } }
    - { where: { name: { contains: forget } }, count: 1, each: { status: SUCCEEDED } }
  nodes:
    - { where: { name: a }, each: { unschedulable: false, taints: [], annotations: { keys: [] } } }
  groups:
    - { count: 1, each: { desired: 1, max: 1, tags: { keys: [] } } }
  instances:
    - { where: { state: { not: Terminated } }, count: 1, each: { id: i-0a } }
