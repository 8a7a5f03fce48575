description: Lambda loses every reply until long after the instance has gone. The sweeper leaves the Node's record of the override
config: { clusterName: demo, groups: [workers] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, fault: lambda, mode: lost-reply, for: 12m }
  - { at: 0s, spot: i-0a }
expect:
  pods: [{ where: { instance: i-0a }, count: 1, each: { signalledBy: delete } }]
  executions:
    - where: { machine: interruption }
      count: 1
      each: { error: forced, cause: { contains: budget default/ledger } }
