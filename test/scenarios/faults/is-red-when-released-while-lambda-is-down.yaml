description: Someone else completes the action while Lambda is down and a pod runs, which is not green
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 1s } }
    spec: { nodeName: a, terminationGracePeriodSeconds: 30, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, fault: lambda, mode: error }
  - { at: 0s, terminate: i-0a }
  - { at: 90s, complete: i-0a }
expect:
  executions:
    - { where: { machine: drain }, count: 1, each: { status: FAILED, error: released-early } }
