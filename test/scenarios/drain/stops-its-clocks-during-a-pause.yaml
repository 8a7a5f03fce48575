description: A pause from 1m to 6m uses up neither the timeout nor the hold, though the execution is stopped meanwhile
config: { clusterName: demo, groups: [workers], drain: { timeout: 3m, maxHold: 4m } }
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
      at: 1m,
      apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/pause: "true" } } }],
    }
  - { at: 4m, abort: i-0a }
  - { at: 6m, apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: {} } }] }
expect:
  pods:
    - { where: { node: a, labels: { app: ledger } }, count: 1, each: { signalledAt: { min: 480, max: 530 } } }
    - { where: { name: job }, count: 1, each: { signalledAt: { min: 540, max: 590 } } }
