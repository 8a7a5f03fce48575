description: An admission message full of markup reaches the cause and both messages as short, plain text
config:
  clusterName: demo
  groups: [workers]
  drain: { timeout: 20s }
  notifications: arn:aws:sns:us-east-1:111122223333:alerts
instances:
  - { id: i-0a, node: a }
manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: g }
    spec:
      matchConstraints:
        resourceRules: [{ apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods/eviction] }]
      validations:
        - expression: request.name != 'guarded'
          message: "say \"no\" {} $.x \\n ``` <!channel> <@U1> @here <https://example.com|click> \e[31m \u202e and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on THE-END"
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: g }
    spec: { policyName: g, validationActions: [Deny] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: guarded }
    spec: { nodeName: a, containers: [{ name: main, image: app }] }
timeline:
  - { at: 0s, terminate: i-0a }
expect:
  executions:
    - { where: { machine: drain }, count: 1, each: { error: forced, cause: { contains: 'say "no" {} $.x \n' } } }
  notifications:
    - { count: 2, each: { message: { contains: default/guarded } } }
    - { count: 2, each: { message: { not: { contains: "<!" } } } }
    - { where: { subject: "eks-node-lifecycle: forced" }, count: 1 }
