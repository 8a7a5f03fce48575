description: The dry run names the job that will stop the rotation, and the stop names the limit that it met
instances:
  - { id: i-0a, node: a, stale: true }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata:
      { name: ci-marked, annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "false", testbed/exit-at: 3h } }
    spec: { restartPolicy: Never, containers: [{ name: m, image: m }] }
  - apiVersion: v1
    kind: Pod
    metadata: { name: ci-unmarked, annotations: { testbed/exit-at: 5m } }
    spec: { restartPolicy: Never, containers: [{ name: m, image: m }] }
  - {
      apiVersion: apps/v1,
      kind: Deployment,
      metadata: { name: solo },
      spec:
        {
          selector: { matchLabels: { app: solo } },
          template:
            {
              metadata: { labels: { app: solo }, annotations: { testbed/startup: 45s } },
              spec: { containers: [{ name: m, image: m }] },
            },
        },
    }
timeline:
  - { at: 0s, rotate: { dryRun: true } }
  - { at: 10s, rotate: {} }
until: 80m
expect:
  executions:
    - { where: { machine: rotate, status: SUCCEEDED }, each: { output: { message: { contains: ci-marked } } } }
    - { where: { machine: rotate, status: FAILED }, each: { cause: { not: { contains: raise drain.timeout } } } }
