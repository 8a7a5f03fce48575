description: Another tool completes the action while only the load balancer is waited for. No pod was harmed
instances: [{ id: i-0a, node: a }]
targetGroups: [{ name: edge, instances: [i-0a], delay: 300s }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, labels: { app: web }, annotations: { testbed/shutdown: 20s } }
    spec: { nodeName: a, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 40s, complete: i-0a }
expect:
  executions: [{ where: { machine: drain }, count: 1, each: { status: SUCCEEDED } }]
