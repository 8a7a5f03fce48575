description: A pod fills node b until 90 s, so the DaemonSet's pod waits. That holds up b, and not c
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: logs }
    spec:
      selector: { matchLabels: { app: logs } }
      template:
        metadata: { labels: { app: logs } }
        spec: { containers: [{ name: main, image: app, resources: { requests: { cpu: "100" } } }] }
timeline:
  - { at: 0s, launch: i-0b, node: b }
  - { at: 0s, launch: i-0c, node: c, joinsAfter: 45s }
  - at: 32s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: large }
        spec: { nodeName: b, containers: [{ name: main, image: app, resources: { requests: { cpu: "200" } } }] }
  - { at: 90s, deletePods: { node: b } }
expect:
  actions:
    - { where: { instance: i-0b }, count: 1, each: { result: CONTINUE, closedAt: { min: 93, max: 110 } } }
    - { where: { instance: i-0c }, count: 1, each: { result: CONTINUE, closedAt: { max: 60 } } }
  executions:
    - { where: { machine: launch }, count: 2, each: { output: { outcome: ready } } }
