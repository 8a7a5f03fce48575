description: The instance is terminated while a rotation's pod stops and the cluster is down. The hook's drain learns of that from the group
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m } }
groups: [{ name: workers, joinsAfter: 5s, readyAfter: 1s }]
instances: [{ id: i-0a, node: a, stale: true }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: archiver, labels: { app: archiver }, annotations: { testbed/shutdown: 5m } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 600, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, rotate: {} }
  - { on: { operation: create pods/eviction, when: after }, fault: kubernetes, mode: hang, for: 200s }
  - { at: 40s, terminate: i-0a }
expect:
  pods: [{ where: { name: archiver }, count: 1, each: { ended: exited } }]
  groups: [{ count: 1, each: { tags: { keys: [] } } }]
