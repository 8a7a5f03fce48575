description: With installRbac false the ClusterRole stays as the release had it. The upgrade succeeds, and a drain says what it had to skip
release: 0129088
config: &config { clusterName: demo, groups: [workers], installRbac: false, drain: { timeout: 30s } }
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests:
  - ../manifests/blocked.yaml
  - ../manifests/web-under-budget.yaml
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
  - { at: 0s, deploy: { config: *config } }
  - { at: 2m, terminate: i-0a }
until: 8m
expect:
  completedAfterPods: true
  deployments: [{ count: 1, each: { status: UPDATE_COMPLETE } }]
  requests: [{ where: { operation: patch pods/status }, count: 1, each: { status: 403 } }]
  pods: [{ where: { node: a }, each: { ended: exited } }]
  executions:
    - {
        where: { machine: drain },
        count: 1,
        each: { error: forced, cause: { contains: without the condition DisruptionTarget } },
      }
  metrics: [{ where: { name: SetupProblems }, each: { value: 0 } }]
