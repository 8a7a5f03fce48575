description: A policy denies us every change to the Node. That is a refusal and no outage, so the pod still gets its SIGTERM
config: { clusterName: demo, groups: [workers], drain: { timeout: 1m } }
instances: [{ id: i-0a, node: a }]
manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: no-drainers }
    spec:
      matchConstraints:
        resourceRules:
          - { apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [nodes] }
      validations: [{ expression: "!('eks-node-lifecycle' in request.userInfo.groups)" }]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: no-drainers }
    spec: { policyName: no-drainers, validationActions: [Deny] }
  - ../manifests/quick.yaml
timeline:
  - { at: 0s, terminate: i-0a }
expect:
  pods: [{ count: 1, each: { signalledAt: { min: 60, max: 75 }, ended: exited } }]
  executions: [{ where: { machine: drain }, count: 1, each: { error: forced, cause: { contains: no-drainers } } }]
