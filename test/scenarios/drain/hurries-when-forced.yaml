description: The annotation force ends a refusal and a hold at once, even under retain. Grace periods stay whole
config: { clusterName: demo, groups: [workers], drain: { onTimeout: retain } }
groups: [{ name: workers, retain: true }]
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - ../manifests/blocked.yaml
  - apiVersion: v1
    kind: Pod
    metadata: { name: job, labels: { app: job }, annotations: { karpenter.sh/do-not-disrupt: "true" } }
    spec: { nodeName: a, restartPolicy: Never, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - {
      at: 90s,
      apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/force: "true" } } }],
    }
expect:
  completedAfterPods: true
  pods:
    - { where: { node: a }, count: 2, each: { signalledAt: { min: 90, max: 105 }, ended: exited } }
    - { where: { node: a, labels: { app: ledger } }, each: { signalledBy: delete, graceSeconds: 60 } }
  actions: [{ count: 1, each: { result: CONTINUE } }]
  executions:
    [{ where: { machine: drain }, count: 1, each: { error: forced, cause: { contains: for the annotation } } }]
