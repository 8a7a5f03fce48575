# What `npm run test:aws-rules` installs. No other command needs it.
name: eks-node-lifecycle-aws-rules
channels:
  - conda-forge
dependencies:
  - python=3.12
  - moto=5.1.22
  # moto's interpreter needs these two, and its package does not bring them.
  - antlr-python-runtime=4.13.2
  - jsonpath-ng=1.8.0
  # The shapes that requests are checked against.
  - botocore=1.43.107
  - cfn-lint=1.47.1
  - aws-sam-translator=1.107.0
  - ruff=0.16.9
  # They read the exported Terraform module. The provider is loaded from here, so OpenTofu downloads nothing.
  - opentofu=1.11.5
  - terraform-provider-aws=6.46.0
