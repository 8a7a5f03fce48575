apiVersion: v1
kind: List
metadata: { resourceVersion: "" }
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-6d4b9-x7k2p
      namespace: shop
      uid: 7c1f0001
      labels: { app: web, pod-template-hash: 6d4b9 }
      ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b9, uid: 7c1f0002, controller: true }]
    spec:
      {
        nodeName: ip-10-0-1-7.ec2.internal,
        priorityClassName: storefront,
        priority: 1000,
        containers: [{ name: main, image: app }],
      }
    status: { phase: Running }
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-1
      namespace: shop
      uid: 7c1f0003
      ownerReferences: [{ apiVersion: example.com/v1, kind: Database, name: orders, uid: 7c1f0004, controller: true }]
    spec:
      nodeName: ip-10-0-1-7.ec2.internal
      fieldOfANewerCluster: true
      containers: [{ name: main, image: app }]
      volumes: [{ name: data, persistentVolumeClaim: { claimName: orders-1 } }]
    status: { phase: Running }
  - apiVersion: v1
    kind: Pod
    metadata:
      name: stray
      namespace: shop
      uid: 7c1f0005
      finalizers: [example.com/keep]
      ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: other, uid: 7c1f0006, controller: true }]
    spec: { containers: [{ name: main, image: app }] }
  - apiVersion: v1
    kind: Service
    metadata: { name: web, namespace: shop, uid: 7c1f0007 }
    spec: { type: NodePort, clusterIP: 172.20.4.9, clusterIPs: [172.20.4.9], ports: [{ port: 80, nodePort: 31080 }] }
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
      uid: 7c1f0008
      resourceVersion: "4711"
      generation: 3
      creationTimestamp: "2026-01-05T09:00:00Z"
      managedFields: [{ manager: helm, operation: Update }]
    spec:
      replicas: 2
      selector: { matchLabels: { app: web } }
      template:
        metadata: { creationTimestamp: null, labels: { app: web } }
        spec: { priorityClassName: storefront, containers: [{ name: main, image: app }] }
    status: { observedGeneration: 3, replicas: 2 }
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: web-6d4b9
      namespace: shop
      uid: 7c1f0002
      ownerReferences: [{ apiVersion: apps/v1, kind: Deployment, name: web, uid: 7c1f0008, controller: true }]
    spec:
      replicas: 2
      selector: { matchLabels: { app: web, pod-template-hash: 6d4b9 } }
      template:
        metadata: { labels: { app: web, pod-template-hash: 6d4b9 } }
        spec: { priorityClassName: storefront, containers: [{ name: main, image: app }] }
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: web, namespace: shop, uid: 7c1f0009 }
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: web } } }
    status: { currentHealthy: 0, desiredHealthy: 1, disruptionsAllowed: 0, expectedPods: 2 }
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: orders-1
      namespace: shop
      uid: 7c1f000a
      annotations: { pv.kubernetes.io/bind-completed: "yes" }
      finalizers: [kubernetes.io/pvc-protection]
    spec:
      {
        storageClassName: gp3,
        volumeName: pvc-7c1f000a,
        accessModes: [ReadWriteOnce],
        resources: { requests: { storage: 1Gi } },
      }
    status: { phase: Bound }
  - apiVersion: v1
    kind: Node
    metadata: { name: ip-10-0-1-7.ec2.internal, uid: 7c1f000b }
