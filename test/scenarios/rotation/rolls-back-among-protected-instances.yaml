description: Capacity that protected instances fill is taken back after a stop, and none of them goes
config: { clusterName: demo, groups: [workers], launch: { timeout: 1m } }
instances:
  - { id: i-0a1, node: old, count: 3, stale: true, protected: true }
groups: [{ name: workers, readyAfter: never }]
timeline:
  - { at: 0s, resize: workers, desired: 2 }
  - { at: 5s, rotate: {} }
expect:
  executions:
    - { where: { machine: rotate }, count: 1, each: { error: stopped } }
  instances: [{ where: { stale: true, state: InService }, count: 3 }]
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, tags: { keys: [] } } }
