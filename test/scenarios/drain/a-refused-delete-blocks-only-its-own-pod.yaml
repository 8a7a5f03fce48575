description: A policy guards one pod from eviction and delete. The second wave and the load balancer are still drained
config: { clusterName: demo, groups: [workers], drain: { timeout: 30s } }
instances: [{ id: i-0a, node: a }]
targetGroups: [{ name: edge, instances: [i-0a], delay: 10s }]
manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: guard-vault }
    spec:
      matchConstraints:
        resourceRules:
          - { apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods/eviction] }
          - { apiGroups: [""], apiVersions: ["*"], operations: [DELETE], resources: [pods] }
      validations: [{ expression: "request.name != 'vault'" }]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: guard-vault }
    spec: { policyName: guard-vault, validationActions: [Deny] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: vault, labels: { app: vault } }
    spec: { nodeName: a, containers: [{ name: main, image: app }] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: resolver, namespace: kube-system, labels: { app: resolver } }
    spec: { nodeName: a, priorityClassName: system-cluster-critical, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
expect:
  pods: [{ where: { name: resolver }, count: 1, each: { signalledBy: eviction, ended: exited } }]
  targets: [{ count: 1, each: { drainedAt: { max: 130 } } }]
  executions:
    - {
        where: { machine: drain },
        count: 1,
        each: { error: forced, cause: { contains: "default/vault, whose delete" } },
      }
    - { where: { machine: drain }, each: { cause: { contains: guard-vault }, endedAt: { max: 150 } } }
