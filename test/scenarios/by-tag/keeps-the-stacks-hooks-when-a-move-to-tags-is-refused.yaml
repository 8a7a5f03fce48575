description: A drain is open, so the update is rolled back, and the group keeps what it had
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 10s, deploy: { clusterName: demo, groups: [{ tags: { team: a } }] } }
expect:
  completedAfterPods: true
  deployments: [{ count: 1, each: { status: UPDATE_ROLLBACK_COMPLETE, reason: { contains: drain is open on i-0a } } }]
  groups:
    [{ each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate], tags: { keys: [team] } } }]
