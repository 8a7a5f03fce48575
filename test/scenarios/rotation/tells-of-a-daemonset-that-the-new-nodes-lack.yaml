description: The dry run and the notes name a DaemonSet that selects a label of the old nodes
instances:
  - { id: i-0a1, node: old, count: 1, stale: true, labels: { edge: "yes" } }
groups: [{ name: workers, joinsAfter: 2s, readyAfter: 1s }]
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: ingress }
    spec:
      selector: { matchLabels: { app: ingress } }
      template:
        metadata: { labels: { app: ingress } }
        spec:
          nodeSelector: { edge: "yes" }
          containers: [{ name: main, image: app }]
timeline:
  - { at: 0s, rotate: { dryRun: true } }
  - { at: 10s, rotate: {} }
expect:
  executions:
    - {
        where: { output: { outcome: planned } },
        each: { output: { message: { contains: "At risk: default/DaemonSet/ingress" } } },
      }
    - where: { output: { outcome: rotated } }
      each:
        output:
          notes:
            - default/DaemonSet/ingress ran on an old node of group workers, and has no pod on the new one. See whether the new nodes lack its label, or have a taint.
