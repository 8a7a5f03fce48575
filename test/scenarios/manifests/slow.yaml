# A pod on node a that needs 70 minutes of its 2 hours of grace.
apiVersion: v1
kind: Pod
metadata:
  name: slow
  annotations: { testbed/shutdown: 70m }
spec:
  nodeName: a
  terminationGracePeriodSeconds: 7200
  containers: [{ name: main, image: slow }]
