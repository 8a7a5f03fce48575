# Written by `eks-node-lifecycle export`. To change the stack, change its config file and export again.

variable "bucket" {
  description = "The name of an S3 bucket in the stack's region, for the template and the functions' zips."
  type        = string
  nullable    = false
}

variable "cluster_name" {
  description = "The EKS cluster, which must be the config's. Take it from the cluster's resource, and the stack comes after that."
  type        = string
  default     = null
}

variable "prefix" {
  description = "What each key in the bucket starts with. No two stacks may share one. The default is the stack's name and a slash."
  type        = string
  default     = null

  validation {
    condition     = var.prefix == null || can(regex("^([\\w.-]+/)*$", var.prefix))
    error_message = "The prefix must be folders of letters, digits, dots, hyphens and underscores, and end with a slash."
  }
}

variable "iam_role_arn" {
  description = "A role for CloudFormation to deploy with, in place of the caller's rights."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the stack, which CloudFormation passes on to its resources."
  type        = map(string)
  default     = {}
}

# The provider's 30 minutes are too few. Each of four guards may take 15 minutes, and as long again in a rollback, and
# Lambda takes 20 more to leave a VPC.
variable "timeout" {
  description = "How long to wait for CloudFormation. Raise it if removing a warm pool may have to wait for longer drains."
  type        = string
  default     = "3h"
  nullable    = false
}
