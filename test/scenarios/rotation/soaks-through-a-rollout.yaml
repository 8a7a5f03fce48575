description: A healthy rollout begins just before the drain and takes one pod after another all through the soak
config: { clusterName: demo, groups: [workers] }
instances:
  - { id: i-0a1, node: old, count: 3, stale: true }
groups: [{ name: workers, joinsAfter: 10s, readyAfter: 2s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 12
      selector: { matchLabels: { app: web } }
      strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 1 } }
      template:
        metadata: { labels: { app: web }, annotations: { testbed/later-startup: 40s } }
        spec: { containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, rotate: { soak: 4m } }
  - at: 20s
    apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          replicas: 12
          selector: { matchLabels: { app: web } }
          strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 1 } }
          template:
            metadata: { labels: { app: web }, annotations: { testbed/later-startup: 40s } }
            spec: { containers: [{ name: main, image: "app:2" }] }
expect:
  outages: [{ count: 0 }]
  executions:
    - { where: { machine: rotate }, count: 1, each: { status: SUCCEEDED, output: { outcome: rotated, replaced: 3 } } }
