description: Age replaces an instance that is current, and leaves a young one that is stale
config: { clusterName: demo, groups: [workers], rotation: { maxAge: 30d } }
instances:
  - { id: i-0a, node: a, age: 721h }
  - { id: i-0b, node: b, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
until: 5m
expect:
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each: { name: { contains: age-workers }, output: { outcome: rotated, replaced: 1 } },
      }
  instances:
    - { where: { state: Terminated }, count: 1, each: { id: i-0a } }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, max: 4, tags: { keys: [] } } }
