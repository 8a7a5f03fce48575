description: The usual hooks cannot make way for the stack's while a drain is open, and the refusal names it
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 5s, deploy: { clusterName: demo, groups: [workers, { tags: { team: "*" } }] } }
until: 6m
expect:
  deployments: [{ count: 1, each: { status: UPDATE_ROLLBACK_COMPLETE, reason: { contains: open on i-0a } } }]
  actions: [{ count: 1, each: { closedAt: null } }]
