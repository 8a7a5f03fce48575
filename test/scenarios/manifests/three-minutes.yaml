# A pod on node a that needs three minutes to stop.
apiVersion: v1
kind: Pod
metadata:
  name: slow
  annotations: { testbed/shutdown: 3m }
spec:
  nodeName: a
  terminationGracePeriodSeconds: 600
  containers: [{ name: main, image: slow }]
