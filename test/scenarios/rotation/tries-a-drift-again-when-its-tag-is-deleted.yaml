description: After a stop, an operator who has cleared the block deletes the tag, and the same template is tried again
config: { clusterName: demo, groups: [workers], drain: { timeout: 20s }, rotation: { onDrift: true } }
instances:
  - { id: i-0a1, node: old, count: 1, stale: true }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 4m, delete: { apiVersion: policy/v1, kind: PodDisruptionBudget, name: ledger, namespace: default } }
  - { at: 270s, tag: workers, tags: { eks-node-lifecycle/tried-template: null } }
until: 8m
expect:
  executions:
    - { where: { machine: rotate }, count: 2 }
    - { where: { output: { outcome: rotated } }, count: 1, each: { startedAt: { min: 270 } } }
