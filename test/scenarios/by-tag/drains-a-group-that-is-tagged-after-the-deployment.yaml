description: A group that is tagged later gets the hooks, a drain, a launch gate and a Spot drain. A near miss and an EKS node group get none
config: { clusterName: demo, groups: [{ tags: { kubernetes.io/cluster/demo: owned, team: "*" } }] }
groups:
  - { name: workers, joinsAfter: 20s, readyAfter: 5s }
  - { name: near, tags: { kubernetes.io/cluster/demo: shared, team: a } }
  - { name: eks, tags: { kubernetes.io/cluster/demo: owned, team: a, "eks:nodegroup-name": eks } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b }
  - { id: i-0c, node: c, group: near }
  - { id: i-0d, node: d, group: eks }
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 1s, tag: workers, tags: { kubernetes.io/cluster/demo: owned, team: search } }
  - { at: 121s, terminate: i-0a, replace: true }
  - { at: 150s, spot: i-0b }
expect:
  completedAfterPods: true
  executions:
    - { where: { machine: drain }, count: 1, each: { output: { outcome: drained, evictedPods: 1 } } }
    - { where: { machine: launch }, count: 1, each: { output: { outcome: ready } } }
    - { where: { machine: interruption }, count: 1, each: { output: { outcome: drained } } }
  groups:
    - { where: { name: workers }, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }
    - {
        where: { name: { not: workers } },
        count: 2,
        each: { hooks: [], tags: { keys: { not: { contains: "eks-node-lifecycle:hooks" } } } },
      }
  requests:
    - { where: { operation: PutLifecycleHook }, count: 2 }
    - { where: { status: 403 }, count: 0 }
  metrics:
    - { where: { name: SetupProblems, value: { min: 1 } }, count: 0 }
