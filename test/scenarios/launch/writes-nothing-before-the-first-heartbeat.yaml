description: A stale event sends a node in service to the warm pool while heartbeats fail. The node is neither cordoned nor drained
instances:
  - { id: i-0a, node: a }
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, fault: autoscaling, mode: error, operation: RecordLifecycleActionHeartbeat, for: 1m }
  - at: 0s
    event:
      id: 87b2adb1-e88f-4a36-8a78-84d83a63c740
      source: aws.autoscaling
      detail-type: EC2 Instance-launch Lifecycle Action
      detail:
        AutoScalingGroupName: workers
        LifecycleHookName: eks-node-lifecycle-demo-launch
        LifecycleTransition: autoscaling:EC2_INSTANCE_LAUNCHING
        EC2InstanceId: i-0a
        Origin: EC2
        Destination: WarmPool
        LifecycleActionToken: 12da2803-c6df-42ab-8ce9-ba60265822ab
expect:
  requests:
    - { where: { operation: RecordLifecycleActionHeartbeat, status: 500 } }
    - { where: { caller: launch, service: kubernetes, operation: { contains: patch } }, count: 0 }
    - { where: { caller: launch, service: kubernetes, operation: { contains: create } }, count: 0 }
    - { where: { caller: launch, service: kubernetes, operation: { contains: delete } }, count: 0 }
  pods:
    - { count: 1, each: { signalledAt: null } }
  executions:
    - { where: { machine: launch }, count: 1, each: { output: { outcome: stale }, endedAt: { min: 60 } } }
