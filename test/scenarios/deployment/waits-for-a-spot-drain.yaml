description: A deletion waits until the held pod of a Spot instance has been evicted and has stopped
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, spot: i-0a }
  - { at: 10s, destroy: true }
expect:
  deployments:
    - { count: 1, each: { status: DELETE_COMPLETE, endedAt: { min: 95, max: 150 } } }
  pods:
    - { where: { node: a }, count: 1, each: { signalledAt: { min: 30 }, ended: exited } }
  nodes:
    - { where: { name: a }, each: { unschedulable: true } }
