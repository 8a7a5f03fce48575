description: In a crowd no heartbeat follows the last pod, so the completion is what finds that another tool had closed the action
instances: [{ id: i-01, node: n, count: 7 }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: web, annotations: { testbed/shutdown: 10s } }
    spec: { nodeName: n-1, terminationGracePeriodSeconds: 300, containers: [{ name: main, image: app }] }
# It keeps the instance, and so the Node and its pod, as they were.
otherHooks: [{ name: theirs, group: workers, heartbeatTimeout: 1m }]
timeline:
  - { at: 0s, terminate: i-01, count: 7 }
  - { on: { operation: create pods/eviction, when: after }, complete: i-01 }
expect:
  executions:
    - {
        where: { machine: drain, status: FAILED },
        count: 1,
        each: { error: released-early, cause: { contains: default/web } },
      }
    - { where: { machine: drain, status: SUCCEEDED }, count: 6 }
