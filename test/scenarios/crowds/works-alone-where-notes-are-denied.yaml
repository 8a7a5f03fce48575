description: An admission policy denies the notes, so each drain reads its group and searches by itself
instances: [{ id: i-01, node: n, count: 6 }]
targetGroups:
  - { name: a-empty, count: 11, instances: [] }
  - { name: z-holding, instances: { id: i-01, count: 6 }, delay: 20s }
manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: no-notes }
    spec:
      matchConstraints:
        resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes] }]
      validations: [{ expression: "!object.metadata.labels.exists(key, key.endsWith('-note'))" }]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: no-notes }
    spec: { policyName: no-notes, validationActions: [Deny] }
timeline: [{ at: 0s, terminate: i-01, count: 6 }]
expect:
  targets: [{ count: 6, each: { drainedAt: { not: null } } }]
  requests: [{ where: { operation: patch nodes, status: 422 } }]
  executions: [{ where: { machine: drain }, count: 6, each: { output: { outcome: drained } } }]
