description: With no alarm and no dashboard, idle sweeps publish nothing, and a drain and a real problem still count
config:
  clusterName: demo
  groups: [workers]
  monitoring: { alarms: false, dashboard: false, logRetention: 1d }
  notifications: arn:aws:sns:us-east-1:111122223333:alerts
  drain: { timeout: 30s }
  permissionsBoundary: boundary
  tags: { team: platform }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 400s, terminate: i-0a }
  - { at: 9m, deleteHook: workers, transition: terminate }
until: 890s
expect:
  completedAfterPods: true
  usage: { sweeps: { count: { min: 14 } } }
  actions: [{ where: { instance: i-0a }, count: 1, each: { result: CONTINUE, closedBy: product } }]
  notifications: [{ where: { subject: { contains: forced } }, count: 1 }]
  metrics:
    - { where: { at: { max: 399 } }, count: 0 }
    - { where: { name: Sweeps }, count: 0 }
    - { where: { name: RetainedInstances }, count: 0 }
    - { where: { name: "Outcome:forced" }, count: 1 }
    - { where: { name: SetupProblems }, each: { value: 1 } }
