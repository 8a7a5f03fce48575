import { ArnFormat, Stack } from 'aws-cdk-lib';
import type { CfnRole } from 'aws-cdk-lib/aws-iam';
import { DefinitionBody, type IChainable, StateMachine, StateMachineType } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';

/** Only the account's own machines may assume the role. A newer CDK says the same by itself, and an older one does not. */
function limitTrust(machine: StateMachine): StateMachine {
  const stack = Stack.of(machine);
  const arnFormat = ArnFormat.COLON_RESOURCE_NAME;
  const machines = stack.formatArn({ service: 'states', resource: 'stateMachine', resourceName: '*', arnFormat });
  (machine.role.node.defaultChild as CfnRole | undefined)?.addPropertyOverride(
    'AssumeRolePolicyDocument.Statement.0.Condition',
    {
      ArnLike: { 'aws:SourceArn': machines },
      StringEquals: { 'aws:SourceAccount': stack.account },
    },
  );
  return machine;
}

/** One of our machines. None has a timeout of its own: nothing can catch one, so it would skip the completion. */
export function machine(
  scope: Construct,
  id: string,
  comment: string,
  define: (states: Construct) => IChainable,
): StateMachine {
  const created = new StateMachine(scope, id, {
    comment,
    stateMachineType: StateMachineType.STANDARD,
    definitionBody: DefinitionBody.fromChainable(define(new Construct(scope, `${id}States`))),
  });
  return limitTrust(created);
}
