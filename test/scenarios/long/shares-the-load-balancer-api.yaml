description: 20 nodes leave the 3 of 100 target groups that hold them, under a limit of 10 calls a second
instances:
  - { id: i-01, node: leaving, count: 20 }
  - { id: i-99, node: staying }
# The search goes in order of name, so those that hold the nodes lie at its start, its middle and its end.
targetGroups:
  - { name: a-holding, instances: { id: i-01, count: 20 } }
  - { name: b-other, count: 48, instances: [i-99] }
  - { name: m-holding, instances: { id: i-01, count: 20 } }
  - { name: n-other, count: 49, instances: [i-99] }
  - { name: z-holding, instances: { id: i-01, count: 20 } }
timeline:
  - { at: 0s, fault: elb, mode: throttle, rate: 10 }
  - { at: 0s, terminate: i-01, count: 20 }
expect:
  actions:
    - { count: 20, each: { closedBy: product, result: CONTINUE, closedAt: { min: 300 } } }
  targets:
    - { where: { instance: { not: i-99 } }, count: 60, each: { drainedAt: { min: 300 } } }
  requests:
    # One search serves them all, or two if some come late.
    - {
        where: { operation: DescribeTargetHealth, target: { contains: other }, status: 200 },
        count: { min: 97, max: 291 },
      }
    - { where: { service: elb }, count: { max: 700 } }
  executions:
    - { where: { machine: drain }, count: 20, each: { status: SUCCEEDED, output: { outcome: drained } } }
