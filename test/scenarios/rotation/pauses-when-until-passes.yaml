description: The batch that has begun is finished, the group is put back, and no alarm is raised
instances:
  - { id: i-0a1, node: old, count: 3, stale: true }
groups: [{ name: workers, max: 3, joinsAfter: 60s }]
timeline:
  - { at: 0s, rotate: { until: 30s } }
expect:
  executions:
    - {
        where: { machine: rotate },
        count: 1,
        each:
          { status: SUCCEEDED, output: { outcome: paused, replaced: 1, remaining: 2, message: { contains: until } } },
      }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 3, max: 3, tags: { keys: [] } } }
  nodes:
    - { where: { name: old-2 }, each: { unschedulable: false, taints: [] } }
