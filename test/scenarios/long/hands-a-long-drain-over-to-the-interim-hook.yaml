description: A drain of 70 minutes begins in the move from a name to tags. It outlasts the stack's hook, and nothing ends red
groups: [{ name: workers, tags: { team: a } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b }]
manifests: [../manifests/slow.yaml]
timeline:
  - { at: 0s, deploy: { clusterName: demo, groups: [{ tags: { team: a } }] } }
  - { on: { operation: PutLifecycleHook, nth: 2, when: after }, terminate: i-0a }
expect:
  pods: [{ where: { name: slow }, each: { ended: exited } }]
  executions: [{ where: { machine: drain }, count: 2, each: { status: SUCCEEDED } }]
