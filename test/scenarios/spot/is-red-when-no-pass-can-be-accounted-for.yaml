description: Lambda loses every reply until the instance has gone. By then the cluster fails, so the record of the override is never read
config: { clusterName: demo, groups: [workers] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, fault: lambda, mode: lost-reply, for: 3m }
  - { at: 0s, spot: i-0a }
  - { at: 100s, fault: kubernetes, mode: error }
expect:
  pods: [{ where: { instance: i-0a }, count: 1, each: { signalledBy: delete } }]
  executions:
    - where: { machine: interruption }
      count: 1
      each: { error: cluster-unreachable, cause: { contains: may have lost a pass } }
