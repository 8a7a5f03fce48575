# What `npm run test:package` installs when it is started on another version of Node.
name: eks-node-lifecycle-package
channels:
  - conda-forge
dependencies:
  - nodejs=20.20.2
