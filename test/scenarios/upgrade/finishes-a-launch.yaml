description: The release sees the Node join, and the working tree lets it into service once it is Ready
release: 0129088
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, launch: i-0b, node: b, joinsAfter: 10s, readyAfter: 170s }
  - { at: 65s, deploy: { clusterName: demo, groups: [workers] } }
expect:
  deployments:
    - { count: 1, each: { status: UPDATE_COMPLETE, reason: null } }
  handovers:
    - where: { machine: launch }
      count: 1
      each:
        from: { contains: "0129088" }
        to: working tree
        input: { state: { memory: { node: { name: b } } } }
  executions:
    - { where: { machine: launch }, count: 1, each: { status: SUCCEEDED, output: { outcome: ready } } }
  actions:
    - { count: 1, each: { result: CONTINUE, closedBy: product, closedAt: { min: 180, max: 210 } } }
  instances:
    - { count: 2, each: { state: InService } }
  groups:
    - count: 1
      each:
        desired: 2
        max: 2
        tags: { keys: [] }
        hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate]
  nodes:
    - { count: 2, each: { unschedulable: false, annotations: { keys: [] }, taints: [] } }
