description: A stale event names a node in service while heartbeats fail. Nothing shows the action open, so the node is left alone
instances:
  - { id: i-0a, node: a }
manifests: [../manifests/quick.yaml]
timeline:
  - { at: 0s, fault: autoscaling, mode: error, operation: RecordLifecycleActionHeartbeat, for: 1m }
  - at: 0s
    event:
      id: 87b2adb1-e88f-4a36-8a78-84d83a63c740
      source: aws.autoscaling
      detail-type: EC2 Instance-terminate Lifecycle Action
      detail:
        AutoScalingGroupName: workers
        LifecycleHookName: eks-node-lifecycle-demo-terminate
        LifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING
        EC2InstanceId: i-0a
        LifecycleActionToken: 12da2803-c6df-42ab-8ce9-ba60265822ab
expect:
  requests:
    - { where: { operation: RecordLifecycleActionHeartbeat, status: 500 } }
    - { where: { caller: drain, service: kubernetes, operation: { contains: patch } }, count: 0 }
    - { where: { caller: drain, service: kubernetes, operation: { contains: create } }, count: 0 }
    - { where: { caller: drain, service: kubernetes, operation: { contains: delete } }, count: 0 }
  pods:
    - { count: 1, each: { signalledAt: null } }
  executions:
    - { where: { machine: drain }, count: 1, each: { output: { outcome: stale }, endedAt: { min: 60 } } }
