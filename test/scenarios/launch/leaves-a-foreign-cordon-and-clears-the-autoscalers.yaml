description: An administrator's cordon and label (a) stay. Cluster Autoscaler's marks from the last boot (b) go
# Hibernated instances keep their Nodes.
config: { clusterName: demo, groups: [{ name: workers, warmPool: { reuseOnScaleIn: true, state: Hibernated } }] }
instances:
  - {
      id: i-0a,
      node: a,
      unschedulable: true,
      labels: { node.kubernetes.io/exclude-from-external-load-balancers: "true" },
    }
  - id: i-0b
    node: b
    unschedulable: true
    taints:
      - { key: ToBeDeletedByClusterAutoscaler, value: "1700000000", effect: NoSchedule }
      - { key: DeletionCandidateOfClusterAutoscaler, value: "1699999000", effect: PreferNoSchedule }
      - { key: dedicated, value: batch, effect: NoSchedule }
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, terminate: i-0b, to: WarmPool }
  - { at: 3m, launch: i-0a, node: a, from: WarmPool }
  - { at: 3m, launch: i-0b, node: b, from: WarmPool }
expect:
  nodes:
    - where: { name: a }
      count: 1
      each: { unschedulable: true, labels: { node.kubernetes.io/exclude-from-external-load-balancers: "true" } }
    - where: { name: b }
      count: 1
      each:
        {
          unschedulable: false,
          labels: { node.kubernetes.io/exclude-from-external-load-balancers: null },
          taints: [{ key: dedicated }],
        }
  actions:
    - where: { transition: launch }
      count: 2
      each: { result: CONTINUE, closedBy: product, closedAt: { min: 215, max: 230 } }
  executions:
    - where: { machine: launch, name: { contains: i-0a } }
      count: 1
      each: { status: FAILED, error: degraded, cause: { contains: cordoned } }
    - where: { machine: launch, name: { contains: i-0b } }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: ready } }
