description: The new image lacks a label, and a rollout has lowered the Ready count just before the drain
config: { clusterName: demo, groups: [workers], drain: { timeout: 5m } }
instances:
  - { id: i-0a1, node: old, count: 4, stale: true, labels: { gpu: present }, allocatable: { cpu: "3" } }
groups: [{ name: workers, joinsAfter: 10s, readyAfter: 2s }]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 12
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web }, annotations: { testbed/later-startup: 40s } }
        spec:
          nodeSelector: { gpu: present }
          containers: [{ name: main, image: app, resources: { requests: { cpu: "1" } } }]
timeline:
  - { at: 0s, rotate: { nodes: [old-1] } }
  - at: 20s
    apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          replicas: 12
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web }, annotations: { testbed/later-startup: 40s } }
            spec:
              nodeSelector: { gpu: present }
              containers: [{ name: main, image: "app:2", resources: { requests: { cpu: "1" } } }]
until: 12m
expect:
  executions:
    - { where: { machine: rotate }, count: 1, each: { error: stopped, cause: { contains: cannot be scheduled } } }
  instances: [{ where: { id: i-0a1 }, count: 1, each: { state: InService } }]
  pods: [{ where: { labels: { app: web }, readyAt: { not: null }, endedAt: null }, count: 12 }]
