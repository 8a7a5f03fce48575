description: Its warm instance was launched with none of the tags, and is replaced all the same. When the group goes, so does our tag
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, joinsAfter: 5s, readyAfter: 1s }]
instances:
  - { id: i-0a, node: a }
  - { id: i-0d, warm: true, stale: true }
timeline:
  - { at: 1s, tag: workers, tags: { team: a } }
  - { at: 70s, rotate: {} }
  - { at: 150s, tag: workers, tags: { team: null } }
until: 200s
expect:
  executions: [{ where: { machine: rotate }, count: 1, each: { output: { outcome: rotated, replaced: 1 } } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
  requests:
    - {
        where: { service: ec2, operation: DeleteTags },
        count: 1,
        each: { target: "i-0a,i-0f000000000000001", status: 200 },
      }
    - { where: { status: 403 }, count: 0 }
