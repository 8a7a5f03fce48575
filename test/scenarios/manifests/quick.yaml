# A pod on node a that stops in a second.
apiVersion: v1
kind: Pod
metadata: { name: quick }
spec:
  nodeName: a
  containers: [{ name: main, image: quick }]
