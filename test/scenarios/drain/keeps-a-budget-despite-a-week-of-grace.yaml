description: Three brokers have more grace than the deadline leaves, and still go one by one, with nobody disturbed
config: { clusterName: demo, groups: [workers], notifications: "arn:aws:sns:us-east-1:111122223333:alerts" }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: broker }
    spec:
      replicas: 3
      selector: { matchLabels: { app: broker } }
      template:
        metadata: { labels: { app: broker }, annotations: { testbed/startup: 50s } }
        spec: { terminationGracePeriodSeconds: 604800, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: broker }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: broker } } }
timeline:
  - { at: 0s, terminate: i-0a }
expect:
  serving: [{ labels: { app: broker }, atLeast: 2 }]
  executions: [{ where: { machine: drain }, count: 1, each: { output: { outcome: drained } } }]
  events: [{ where: { reason: DrainBlocked }, count: 0 }]
  notifications: [{ count: 0 }]
