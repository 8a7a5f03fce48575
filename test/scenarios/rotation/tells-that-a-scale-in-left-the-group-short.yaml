description: A scale-in takes the old node while its replacement is failing, so the rollback has nothing to go back to
config: { clusterName: demo, groups: [workers], launch: { timeout: 2m } }
instances:
  - { id: i-0a, node: a, stale: true }
  - { id: i-0b, node: b, stale: true, spare: true }
groups: [{ name: workers, readyAfter: never }]
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, rotate: { instances: [i-0a] } }
  - { at: 30s, terminate: i-0a }
  - { at: 3m, newTemplate: workers, readyAfter: 2s }
expect:
  executions:
    - where: { machine: rotate }
      count: 1
      each: { status: FAILED, error: stopped, cause: { contains: Group workers is 1 node short } }
  groups:
    - { where: { name: workers }, count: 1, each: { desired: 2, tags: { keys: [] } } }
  instances:
    - { where: { state: InService }, count: 2 }
