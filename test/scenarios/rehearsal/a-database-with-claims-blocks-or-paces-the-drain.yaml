description: >
  One database's budget never allows an eviction (a). The other's allows one at a time (b), and each replacement waits
  for its volume, in its own zone, though the other zone's node is emptier.
instances:
  - { id: i-0a, node: a, labels: { for: single } }
  - { id: i-0b, node: b, zone: us-east-1b, labels: { for: pair } }
  - { id: i-0c, node: c, zone: us-east-1c, labels: { for: pair }, spare: true }
  - {
      id: i-0d,
      node: d,
      zone: us-east-1b,
      labels: { for: pair },
      spare: true,
      taints: [{ key: busy, effect: PreferNoSchedule }],
    }
manifests:
  - {
      apiVersion: storage.k8s.io/v1,
      kind: StorageClass,
      metadata: { name: gp3 },
      provisioner: ebs.csi.aws.com,
      volumeBindingMode: WaitForFirstConsumer,
    }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: single }
    spec:
      selector: { matchLabels: { app: single } }
      template:
        metadata: { labels: { app: single } }
        spec: { nodeSelector: { for: single }, serviceAccountName: missing, containers: [{ name: main, image: app }] }
      volumeClaimTemplates:
        - metadata: { name: data }
          spec: { storageClassName: gp3, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: single }
    spec: { minAvailable: 1, selector: { matchLabels: { app: single } } }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: pair }
    spec:
      replicas: 2
      selector: { matchLabels: { app: pair } }
      template:
        metadata: { labels: { app: pair } }
        spec: { nodeSelector: { for: pair }, containers: [{ name: main, image: app }] }
      volumeClaimTemplates:
        - metadata: { name: data, annotations: { testbed/detach: 20s } }
          spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: pair }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: pair } } }
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 0s, terminate: i-0b }
until: 2m
expect:
  warnings: [{ count: 0 }]
  actions:
    - { where: { instance: i-0a }, each: { closedAt: null } }
    - { where: { instance: i-0b }, each: { result: CONTINUE, closedAt: { min: 43 } } }
  serving: [{ labels: { app: pair }, atLeast: 1 }]
  pods:
    - { where: { name: single-0 }, count: 1, each: { signalledAt: null } }
    - { where: { labels: { app: pair }, endedAt: null }, count: 2, each: { node: d, readyAt: { min: 22 } } }
  volumes:
    - { where: { node: a }, count: 1, each: { detachedAt: null } }
    - { where: { node: b }, count: 2, each: { detachedAt: { min: 21 } } }
    - { where: { node: d }, count: 2, each: { detachedAt: null } }
