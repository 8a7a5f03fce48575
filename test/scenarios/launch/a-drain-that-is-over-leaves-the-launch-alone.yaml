description: Someone completes a return to a running pool, and the instance serves again. The drain must not cordon it again
config: { clusterName: demo, groups: [{ name: workers, warmPool: { state: running, reuseOnScaleIn: true } }] }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/blocked.yaml]
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 10s, complete: i-0a }
  - { at: 20s, launch: i-0a, node: a, from: WarmPool }
until: 100s
expect:
  executions:
    - where: { machine: drain }
      count: 1
      each: { error: released-early }
    - where: { machine: launch }
      count: 1
      each: { status: SUCCEEDED, output: { outcome: ready } }
  nodes:
    - where: { name: a }
      count: 1
      each: { unschedulable: false, labels: { node.kubernetes.io/exclude-from-external-load-balancers: null } }
