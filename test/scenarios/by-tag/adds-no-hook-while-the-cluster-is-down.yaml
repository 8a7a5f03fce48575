description: A group that cannot be checked waits, with an alarm. One that has its hooks keeps them, and gets new settings
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }, { name: late }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b, group: late }]
timeline:
  - { at: 0s, fault: kubernetes, mode: error, for: 150s }
  - { at: 1s, tag: late, tags: { team: b } }
  - { at: 70s, deploy: { clusterName: demo, groups: [{ tags: { team: "*" } }], launch: { enabled: false } } }
  - { at: 80s, launch: i-0c, node: c }
until: 200s
expect:
  deployments: [{ count: 1, each: { status: UPDATE_COMPLETE } }]
  executions: [{ where: { machine: launch }, count: 1, each: { output: { outcome: ungated } } }]
  metrics: [{ where: { name: SetupProblems, value: 1, at: { min: 110, max: 130 } } }]
  requests:
    - { where: { operation: PutLifecycleHook, target: late }, count: 2, each: { at: { min: 150 } } }
  groups: [{ count: 2, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }]
