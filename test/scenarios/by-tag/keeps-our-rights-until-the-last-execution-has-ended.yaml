description: Another tool closes the action of a group that has stopped matching, just before the hooks go. The drain still learns of it
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 20s, tag: workers, tags: { team: null } }
  - { at: 10m57s, complete: i-0a }
until: 14m
expect:
  executions:
    [{ where: { machine: drain }, count: 1, each: { error: released-early, cause: { contains: default/slow } } }]
  groups: [{ each: { hooks: [], tags: { keys: [] } } }]
  requests: [{ where: { status: 403 }, count: 0 }]
