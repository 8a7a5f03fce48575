description: Do-not-disrupt is a refusal in a rotation, on any pod
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m } }
groups: [{ name: workers, joinsAfter: 5s, readyAfter: 1s }]
instances: [{ id: i-0a, node: a, stale: true }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: ci }
    spec:
      replicas: 1
      selector: { matchLabels: { app: ci } }
      template:
        metadata: { labels: { app: ci }, annotations: { karpenter.sh/do-not-disrupt: "true" } }
        spec: { containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, rotate: {} }
expect:
  outages: [{ count: 0 }]
  executions: [{ where: { machine: rotate }, count: 1, each: { error: stopped, cause: { contains: protected by } } }]
  nodes:
    - {
        where: { name: a },
        count: 1,
        each: { unschedulable: false, annotations: { cluster-autoscaler.kubernetes.io/scale-down-disabled: null } },
      }
