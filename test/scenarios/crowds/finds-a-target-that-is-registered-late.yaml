description: A node is registered after another's search has passed its target group, and before its own drain leaves
instances:
  - { id: i-01, node: early }
  - { id: i-02, node: late }
targetGroups:
  - { name: a-empty, count: 20, instances: [], delay: 30s }
  - { name: z-holding, instances: [i-01], delay: 2m }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: job, annotations: { karpenter.sh/do-not-disrupt: "true", testbed/exit-at: 40s } }
    spec: { nodeName: late, restartPolicy: Never, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-01, count: 2 }
  - { at: 30s, register: i-02, targetGroup: a-empty-1 }
expect:
  targets: [{ count: 2, each: { drainedAt: { not: null } } }]
  actions: [{ where: { instance: i-02 }, count: 1, each: { closedAt: { min: 70 } } }]
  executions: [{ where: { machine: drain }, count: 2, each: { output: { outcome: drained } } }]
