description: An instance warms, joins and is stopped. A DaemonSet is then upgraded on all five live nodes
config: { clusterName: demo, groups: [{ name: workers, warmPool: { minSize: 1 } }] }
instances:
  - { id: i-0a1, node: live, count: 5 }
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: aws-node }
    spec:
      selector: { matchLabels: { app: aws-node } }
      updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
      template:
        metadata: { labels: { app: aws-node, v: old } }
        spec: { tolerations: [{ operator: Exists }], containers: [{ name: cni, image: old }] }
timeline:
  - { at: 0s, launch: i-0f1, node: warm, to: WarmPool }
  - at: 5m
    apply:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: { name: aws-node }
        spec:
          selector: { matchLabels: { app: aws-node } }
          updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
          template:
            metadata: { labels: { app: aws-node, v: new } }
            spec: { tolerations: [{ operator: Exists }], containers: [{ name: cni, image: new }] }
until: 10m
expect:
  pods:
    - { where: { labels: { v: new } }, count: 5 }
  nodes: [{ where: { name: warm }, count: 0 }]
  requests:
    - { where: { operation: delete nodes }, count: 1, each: { caller: sweeper, target: warm, status: 200 } }
  executions: [{ where: { machine: launch }, count: 1, each: { output: { outcome: warmed, notes: [] } } }]
