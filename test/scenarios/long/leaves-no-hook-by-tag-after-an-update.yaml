description: A drain of 70 minutes begins after the guard has let the last entry go. The update waits, takes the hooks, and both say so
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, deploy: { clusterName: demo } }
  - { on: { operation: DescribeLifecycleHooks, caller: deployment, when: after }, terminate: i-0a }
until: 30m
expect:
  deployments: [{ count: 1, each: { status: UPDATE_COMPLETE, reason: { contains: i-0a }, endedAt: { min: 1380 } } }]
  groups: [{ each: { hooks: [], tags: { keys: [team] } } }]
  executions: [{ where: { machine: drain }, count: 1, each: { error: released-early } }]
