description: An instance leaves and another comes just after CloudFormation has deleted the hooks. The interim ones hold both
groups: [{ name: workers, tags: { team: a }, joinsAfter: 20s, readyAfter: 5s }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 10s, deploy: { clusterName: demo, groups: [{ tags: { team: a } }] } }
  - { at: 30s, terminate: i-0a, replace: true }
until: 6m
expect:
  completedAfterPods: true
  deployments: [{ count: 1, each: { status: UPDATE_COMPLETE, reason: null, endedAt: { max: 29 } } }]
  actions: [{ count: 2, each: { hook: { contains: -interim }, closedBy: product, result: CONTINUE } }]
  pods: [{ where: { name: slow }, each: { ended: exited } }]
  groups: [{ each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }]
  requests: [{ where: { status: 403 }, count: 0 }]
  metrics: [{ where: { name: SetupProblems, value: { min: 1 } }, count: 0 }]
