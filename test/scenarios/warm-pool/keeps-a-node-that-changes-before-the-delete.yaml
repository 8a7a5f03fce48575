description: Someone cordons the Node between the sweep's last read and its delete, which then conflicts
config: { clusterName: demo, groups: [{ name: workers, warmPool: {} }] }
instances:
  - { id: i-0a, node: a, warm: true }
timeline:
  - on: { operation: delete nodes }
    apply: [{ apiVersion: v1, kind: Node, metadata: { name: a }, spec: { unschedulable: true } }]
until: 200s
expect:
  requests: [{ where: { operation: delete nodes }, count: 1, each: { status: 409 } }]
  nodes: [{ where: { name: a }, count: 1, each: { unschedulable: true } }]
