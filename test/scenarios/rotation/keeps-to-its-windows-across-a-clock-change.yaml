description: Berlin's clocks go from 02:00 to 03:00 at 01:00 UTC. One window closes before that, and the next opens after it
startsAt: 2027-03-28T00:54:00Z
config:
  clusterName: demo
  groups: [workers]
  rotation:
    onDrift: true
    windows:
      - { schedule: "56 1 * * SUN", duration: 2m, timeZone: Europe/Berlin }
      - { schedule: "4 3 * * SUN", duration: 1h, timeZone: Europe/Berlin }
instances:
  - { id: i-0a1, node: old, count: 2, stale: true }
groups: [{ name: workers, joinsAfter: 2m }]
until: 16m
expect:
  executions:
    - { where: { machine: rotate }, count: 2 }
    - {
        where: { output: { outcome: paused } },
        count: 1,
        each: { startedAt: { min: 119, max: 240 }, output: { replaced: 1 } },
      }
    - {
        where: { output: { outcome: rotated } },
        count: 1,
        each: { startedAt: { min: 599, max: 661 }, output: { replaced: 1 } },
      }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, max: 4, tags: { keys: [] } } }
