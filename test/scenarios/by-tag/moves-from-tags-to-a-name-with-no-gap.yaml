description: In one step that is refused. In two, an instance that leaves while the usual hooks are gone is held by the interim ones
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/three-minutes.yaml]
timeline:
  - { at: 5s, deploy: { clusterName: demo, groups: [workers] } }
  - { at: 30s, deploy: { clusterName: demo, groups: [workers, { tags: { team: "*" } }] } }
  - { on: { operation: DeleteLifecycleHook, nth: 2, when: after }, terminate: i-0a }
  - { at: 5m, deploy: { clusterName: demo, groups: [workers] } }
expect:
  completedAfterPods: true
  deployments:
    - {
        where: { at: { max: 29 } },
        each: { status: UPDATE_ROLLBACK_COMPLETE, reason: { contains: deploy once with both } },
      }
    - { where: { at: { min: 29 } }, count: 2, each: { status: UPDATE_COMPLETE, reason: null } }
  actions: [{ count: 1, each: { hook: eks-node-lifecycle-demo-terminate-interim, closedBy: product } }]
  pods: [{ where: { name: slow }, each: { ended: exited } }]
  groups:
    [{ each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate], tags: { keys: [team] } } }]
