description: A warming instance whose pod is stopping holds the deletion up. One without a pod is continued, and is not left cordoned
instances:
  - { id: i-0a, node: a }
timeline:
  - { at: 0s, launch: i-0b, node: b, to: WarmPool }
  - on: { operation: patch nodes, target: b }
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: early, annotations: { testbed/shutdown: 1m } }
        spec: { nodeName: b, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
  - { at: 60s, destroy: true }
  - { at: 120s, launch: i-0c, node: c, to: WarmPool, joinsAfter: 5s, readyAfter: never }
  - { at: 150s, destroy: true }
expect:
  completedAfterPods: true
  deployments:
    - { where: { at: { max: 100 } }, each: { status: DELETE_FAILED, reason: { contains: i-0b } } }
    - { where: { at: { min: 100 } }, each: { status: DELETE_COMPLETE } }
  actions:
    - { count: 2, each: { result: CONTINUE, closedBy: product } }
    - { where: { instance: i-0c }, each: { closedAt: { min: 150, max: 170 } } }
  pods:
    - { count: 1, each: { ended: exited } }
  nodes:
    - { count: 3, each: { unschedulable: false, annotations: { keys: [] } } }
