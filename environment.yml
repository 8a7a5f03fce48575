# The programs that `npm start` and `npm test` install when they are not already there.
name: eks-node-lifecycle
channels:
  - conda-forge
dependencies:
  - nodejs=24.16.0
  - etcd=3.4.16
  - kubernetes-server=1.34.3 # unless TESTBED_KUBERNETES names another
  - kubernetes-client=1.34.3 # only for `npm run bench`
