description: A budget that can never clear shows in kubectl within a minute, and in one message after a third of the wait, though an execution is stopped
config: { clusterName: demo, groups: [workers], notifications: "arn:aws:sns:us-east-1:111122223333:alerts" }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 6m, abort: i-0a }
expect:
  events:
    - where: { reason: DrainBlocked, kind: Node, at: { max: 60 } }
      count: 1
      each: { type: Warning, name: a, message: { contains: budget default/ledger can never clear } }
    - {
        where: { reason: DrainBlocked, kind: Pod, at: { max: 60 } },
        count: 1,
        each: { message: { contains: eks-node-lifecycle/force=true } },
      }
    - { where: { reason: DrainBlocked, kind: Pod, at: { min: 600 } } }
  notifications:
    - {
        where: { at: { max: 890 } },
        count: 1,
        each: { at: { min: 295, max: 315 }, message: { contains: default/ledger } },
      }
  pods: [{ where: { node: a }, count: 1, each: { signalledAt: { min: 900, max: 930 } } }]
