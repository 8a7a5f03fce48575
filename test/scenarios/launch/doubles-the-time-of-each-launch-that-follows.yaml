description: Launches get 1, 2 and 4 minutes, and the third joins. Heartbeats keep a hook of 40 s open throughout
config: { clusterName: demo, groups: [workers], launch: { timeout: 1m } }
instances:
  - { id: i-0a, node: a }
groups: [{ name: workers, joinsAfter: 200s, hookHeartbeatTimeout: 40s }]
timeline:
  - { at: 0s, resize: workers, desired: 2 }
until: 10m
expect:
  actions:
    - { where: { transition: launch }, count: 3, each: { closedBy: product } }
    - { where: { transition: launch, result: ABANDON, closedAt: { min: 60, max: 70 } }, count: 1 }
    - { where: { transition: launch, result: ABANDON, closedAt: { min: 180, max: 200 } }, count: 1 }
  executions:
    - { where: { machine: launch, output: { outcome: ready } }, count: 1 }
