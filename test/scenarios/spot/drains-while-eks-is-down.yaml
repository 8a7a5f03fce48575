description: After a fault of the cluster, EKS cannot confirm its endpoint. The one that we know is used
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, fault: kubernetes, mode: error, for: 10s }
  - { at: 0s, spot: i-0a }
  - { at: 5s, fault: eks, mode: error }
until: 100s
expect:
  pods: [{ count: 1, each: { ended: exited, endedAt: { max: 25 } } }]
