description: A node that serves through a DaemonSet stays until its replacement is Ready, and for a DaemonSet's pod that is stopping
instances: [{ id: i-0a, node: a }]
targetGroups: [{ name: edge, instances: [i-0a], delay: 5s }]
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: ingress }
    spec:
      selector: { matchLabels: { app: ingress } }
      template:
        metadata: { labels: { app: ingress } }
        spec: { containers: [{ name: main, image: app }] }
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: logs }
    spec:
      selector: { matchLabels: { app: logs } }
      template:
        metadata: { labels: { app: logs }, annotations: { testbed/shutdown: 80s } }
        spec: { terminationGracePeriodSeconds: 90, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, delete: { apiVersion: apps/v1, kind: DaemonSet, name: logs } }
  - { at: 2s, terminate: i-0a, replace: true }
expect:
  outages: [{ count: 0 }]
  targets: [{ count: 1, each: { deregisteredAt: { min: 37, max: 60 } } }]
  pods: [{ where: { labels: { app: logs } }, count: 1, each: { ended: exited } }]
  nodes:
    - { where: { name: a }, each: { annotations: { cluster-autoscaler.kubernetes.io/scale-down-disabled: "true" } } }
