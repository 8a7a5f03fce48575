description: A ClusterRole without `delete nodes` passes the preflight. The Nodes stay, and each way into the pool says so
config: { clusterName: demo, groups: [{ name: workers, warmPool: { reuseOnScaleIn: true } }], installRbac: false }
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: { name: by-hand }
    rules:
      - { apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch] }
      - { apiGroups: [""], resources: [pods], verbs: [list, watch, delete] }
      - { apiGroups: [""], resources: [pods/eviction, events], verbs: [create] }
      - { apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get] }
      - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch] }
      - { apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [list, watch] }
      - { apiGroups: [apps], resources: [replicasets, statefulsets], verbs: [list] }
      - { apiGroups: [batch], resources: [jobs], verbs: [list] }
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: { name: by-hand }
    roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: by-hand }
    subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: eks-node-lifecycle }]
timeline:
  - { at: 0s, terminate: i-0a, to: WarmPool }
  - { at: 0s, launch: i-0b, node: b, to: WarmPool }
until: 6m
expect:
  nodes: [{ count: 2 }]
  requests: [{ where: { operation: delete nodes }, count: { min: 2, max: 3 }, each: { status: 403 } }]
  executions:
    - {
        where: { machine: drain },
        count: 1,
        each: { output: { outcome: drained, notes: [{ contains: delete nodes }] } },
      }
    - {
        where: { machine: launch },
        count: 1,
        each: { output: { outcome: warmed, notes: [{ contains: delete nodes }] } },
      }
  metrics:
    - { where: { name: SetupProblems }, each: { value: 0 } }
    - { where: { name: Sweeps }, count: { min: 5 } }
