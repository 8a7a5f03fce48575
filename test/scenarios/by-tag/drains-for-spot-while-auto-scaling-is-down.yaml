description: The instance is older than its group's tags. Ours on it shows in EC2 that an entry has selected that group
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, tag: workers, tags: { team: a } }
  - { at: 70s, fault: autoscaling, mode: error }
  - { at: 70s, spot: i-0a }
expect:
  pods: [{ where: { name: quick }, each: { signalledBy: eviction, signalledAt: { max: 100 }, ended: exited } }]
