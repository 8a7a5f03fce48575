description: Without a launch gate, a drain sees with one list which of 40 other nodes are Ready, and waits for the one that is not
config: { clusterName: demo, groups: [workers], launch: { enabled: false } }
groups: [{ name: workers, joinsAfter: 30s, readyAfter: 20s }]
instances:
  - { id: i-0a, node: ip-10-0-0-1.ec2.internal }
  - { id: i-0b01, node: ip-10-0-1, count: 40, spare: true }
manifests:
  - { apiVersion: v1, kind: Pod, metadata: { name: p }, spec: { containers: [{ name: main, image: app }] } }
timeline:
  - { at: 0s, terminate: i-0a, replace: true }
expect:
  pods: [{ where: { name: p }, count: 1, each: { signalledAt: { min: 50, max: 75 } } }]
  requests:
    - { where: { caller: drain, service: ec2 }, count: { max: 12 } }
    - { where: { caller: drain, operation: get nodes }, count: { max: 20 } }
