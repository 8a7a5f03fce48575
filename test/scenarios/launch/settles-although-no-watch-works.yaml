description: The node looks complete when it is first read. A DaemonSet's pod comes a moment later, and needs 40 s
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, fault: kubernetes, mode: error, operation: watch nodes }
  - { at: 0s, fault: kubernetes, mode: error, operation: watch pods }
  - { at: 0s, launch: i-0b, node: b, joinsAfter: 5s, readyAfter: 0s }
  - on: { operation: list pods, caller: launch, when: after }
    apply:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: { name: agent }
        spec:
          selector: { matchLabels: { app: agent } }
          template:
            metadata: { labels: { app: agent }, annotations: { testbed/startup: 40s } }
            spec: { containers: [{ name: main, image: app }] }
expect:
  actions: [{ count: 1, each: { result: CONTINUE, closedAt: { min: 47, max: 60 } } }]
  executions:
    - { where: { machine: launch }, count: 1, each: { output: { outcome: ready } } }
