description: The instance's tags in EC2 show that an entry has selected its group
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, fault: autoscaling, mode: error }
  - { at: 1s, spot: i-0a }
expect:
  pods: [{ where: { name: quick }, each: { signalledBy: eviction, signalledAt: { max: 30 }, ended: exited } }]
