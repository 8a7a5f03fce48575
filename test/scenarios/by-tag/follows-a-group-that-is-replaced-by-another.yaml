description: As Terraform does it, a new group grows and the old one goes to nothing at once. The service stays within its budget
config: { clusterName: demo, groups: [{ tags: { team: "*" } }] }
groups:
  - { name: old, tags: { team: a } }
  - { name: new, joinsAfter: 60s, readyAfter: 10s }
instances: [{ id: i-01, node: a, group: old, count: 2 }]
manifests: [../manifests/web-under-budget.yaml]
timeline:
  - { at: 10s, tag: new, tags: { team: a } }
  - { at: 10s, resize: new, desired: 2 }
  - { at: 15s, resize: old, desired: 0, max: 0 }
expect:
  completedAfterPods: true
  serving: [{ labels: { app: web }, atLeast: 3 }]
  outages: [{ count: 0 }]
  executions:
    - { where: { machine: drain }, count: 2, each: { output: { outcome: drained } } }
  groups:
    - { where: { name: new }, each: { hooks: [eks-node-lifecycle-demo-launch, eks-node-lifecycle-demo-terminate] } }
