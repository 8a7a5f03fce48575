description: After three adoptions it raises the alarm and tries every 10 minutes. At the deadline it completes the action itself
# The next try would be due at 24m or, by a few milliseconds, at 25m. The deadline comes before either.
config: { clusterName: demo, groups: [workers], drain: { deadline: 23m30s } }
instances:
  - { id: i-0a, node: a }
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 90s, abort: i-0a }
  - { at: 150s, abort: i-0a }
  - { at: 210s, abort: i-0a }
  - { at: 270s, abort: i-0a }
  - { at: 15m30s, abort: i-0a }
expect:
  executions:
    - { where: { machine: drain, startedAt: { max: 300 } }, count: 4 }
    - { where: { machine: drain, startedAt: { min: 300, max: 830 } }, count: 0 }
    - { where: { machine: drain, startedAt: { min: 830, max: 930 } }, count: 1 }
  actions:
    - count: 1
      each: { result: CONTINUE, closedBy: product, closedAt: { min: 1340, max: 1410 } }
  requests:
    - { where: { caller: sweeper, operation: CompleteLifecycleAction }, count: 1 }
  metrics:
    - { where: { name: StuckActions }, count: { min: 1 } }
