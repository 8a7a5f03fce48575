description: A Job that retries only after a disruption retries after our delete, whose reply is lost. The delete is reported all the same
config: { clusterName: demo, groups: [workers], drain: { timeout: 30s } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: render }
    spec:
      backoffLimit: 0
      podFailurePolicy:
        rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }]
      template:
        metadata: { labels: { app: render }, annotations: { testbed/shutdown: never } }
        spec: { restartPolicy: Never, terminationGracePeriodSeconds: 5, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: render }
    spec: { minAvailable: 1, selector: { matchLabels: { app: render } } }
timeline:
  - { at: 0s, fault: kubernetes, operation: delete pods, mode: lost-reply, times: 1 }
  - { at: 0s, terminate: i-0a }
until: 330s
expect:
  pods: [{ where: { node: b }, count: 1 }]
  executions:
    [{ where: { machine: drain }, count: 1, each: { error: forced, cause: { contains: budget default/render } } }]
