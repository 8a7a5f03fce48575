description: The pod goes at once, and the node comes back with nothing of ours on it, nor the force that was meant for this drain
instances:
  - { id: i-0a, node: a }
  - { id: i-0b, node: b, spare: true }
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, replaceRootVolume: i-0a }
  - {
      on: { operation: create pods/eviction },
      apply: [{ apiVersion: v1, kind: Node, metadata: { name: a, annotations: { eks-node-lifecycle/force: "true" } } }],
    }
expect:
  pods: [{ where: { name: quick }, each: { signalledAt: { max: 10 } } }]
  nodes:
    [
      {
        where: { name: a },
        count: 1,
        each:
          {
            unschedulable: false,
            annotations: { eks-node-lifecycle/force: null, cluster-autoscaler.kubernetes.io/scale-down-disabled: null },
          },
      },
    ]
