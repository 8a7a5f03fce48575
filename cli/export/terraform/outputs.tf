# Written by `eks-node-lifecycle export`. To change the stack, change its config file and export again.

output "stack_id" {
  description = "The stack's ARN."
  value       = aws_cloudformation_stack.this.id
}

output "stack_outputs" {
  description = "The stack's outputs, by their logical ids."
  value       = aws_cloudformation_stack.this.outputs
}

locals {
  # From the template, and not from the deployed stack. A value that is unknown in a plan would replace the user's group.
  tag_entries = flatten([
    for id, output in local.template.Outputs : jsondecode(output.Value) if startswith(id, "LifecycleHookDefinitions")
  ])
}

output "hook_definitions" {
  description = "For each of the config's entries with tags, in order: its tags, and its hooks as initial_lifecycle_hook takes them."

  value = [
    for entry in local.tag_entries : {
      tags = entry.tags
      hooks = [
        for hook in entry.hooks : {
          name                  = hook.LifecycleHookName
          lifecycle_transition  = hook.LifecycleTransition
          heartbeat_timeout     = hook.HeartbeatTimeout
          default_result        = hook.DefaultResult
          notification_metadata = hook.NotificationMetadata
        }
      ]
    }
  ]

  # So a group that uses these is created after what answers its hooks, and is drained and destroyed before it.
  depends_on = [aws_cloudformation_stack.this]
}
