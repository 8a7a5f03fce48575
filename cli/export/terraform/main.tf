# Written by `eks-node-lifecycle export`. To change the stack, change its config file and export again.

terraform {
  required_version = ">= 1.3"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

locals {
  export   = jsondecode(file("${path.module}/export.json"))
  template = jsondecode(file("${path.module}/template.json"))

  prefix = var.prefix != null ? var.prefix : "${local.export.stackName}/"

  # Each template has a folder of its own in the bucket, which one of the stack's parameters names. The provider reads
  # parameters back and template_url never, so this is what shows it that an update was rolled back and is still to do.
  revision = substr(filesha256("${path.module}/template.json"), 0, 16)

  uploads = {
    for name in keys(local.export.files) : "${local.revision}/${basename(name)}" => name if !endswith(name, ".tf")
  }
}

data "aws_s3_bucket" "code" {
  bucket = var.bucket
}

resource "aws_s3_object" "code" {
  for_each = local.uploads

  bucket = var.bucket
  key    = "${local.prefix}${each.key}"
  source = "${path.module}/${each.value}"

  # A rollback needs the former zips. This has them deleted only once the stack's update has succeeded.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_cloudformation_stack" "this" {
  name         = local.export.stackName
  template_url = "https://${data.aws_s3_bucket.code.bucket_regional_domain_name}/${local.prefix}${local.revision}/template.json"
  capabilities = ["CAPABILITY_IAM"]
  iam_role_arn = var.iam_role_arn
  tags         = var.tags

  parameters = {
    CodeBucket = var.bucket
    CodePrefix = "${local.prefix}${local.revision}/"
  }

  # A stack that failed would keep its name. A group with create_before_destroy passes that setting on to this resource,
  # which could then never be replaced.
  on_failure = "DELETE"

  timeouts {
    create = var.timeout
    update = var.timeout
    delete = var.timeout
  }

  depends_on = [aws_s3_object.code]

  lifecycle {
    # An imported stack has none, and would be replaced for it.
    ignore_changes = [on_failure]

    precondition {
      condition     = var.cluster_name == null || var.cluster_name == local.export.clusterName
      error_message = "This export is for the cluster ${local.export.clusterName}. Correct cluster_name, or clusterName in the config file and export again."
    }
  }
}
