---
# A template that rendered nothing
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: operator }
webhooks:
  - name: pods.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { url: "https://127.0.0.1:9/" }
    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods, pods/eviction] }]
---
apiVersion: v1
kind: Pod
metadata:
  name: queue-0
  ownerReferences: [{ apiVersion: example.com/v1, kind: Queue, name: jobs, uid: old, controller: true }]
spec: { containers: [{ name: main, image: app }] }
---
apiVersion: example.com/v1
kind: Queue
metadata: { name: jobs }
---
apiVersion: example.org/v1
kind: Monitor
metadata: { name: without-a-definition }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: queues.example.com, creationTimestamp: null }
spec:
  group: example.com
  names: { kind: Queue, plural: queues }
  scope: Namespaced
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  namespace: operators
  annotations:
spec:
  selector: { matchLabels: { app: operator } }
  template:
    metadata: { labels: { app: operator } }
    spec:
      nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
      enableServiceLinks: no
      containers: [{ name: main, image: app, env: [{ name: TWICE, value: a }, { name: TWICE, value: b }] }]
      volumes:
        - { name: certificate, secret: { secretName: operator, defaultMode: 0644 } }
        - name: scratch
          ephemeral:
            volumeClaimTemplate: { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
