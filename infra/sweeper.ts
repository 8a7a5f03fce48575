import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { executionsArn } from './arns.ts';
import { Handler, type HandlerProps, SITS_OUT_THROTTLING } from './handler.ts';

/** Properties of a Sweeper. */
export interface SweeperProps extends Omit<HandlerProps, 'bundle' | 'description'> {
  /** The machines whose executions it looks for and starts, by the environment variable that names each. */
  readonly machines: Record<string, StateMachine>;
}

/** The function that adopts what no execution looks after, and its schedule. */
export class Sweeper extends Handler {
  constructor(scope: Construct, id: string, { machines, ...props }: SweeperProps) {
    const arns = Object.entries(machines).map(([variable, { stateMachineArn }]) => [variable, stateMachineArn]);
    super(scope, id, {
      ...props,
      bundle: 'sweep',
      description: 'Adopts lifecycle actions that no execution looks after, and checks the set-up',
      environment: { ...props.environment, ...SITS_OUT_THROTTLING, ...Object.fromEntries(arns) },
    });
    // The next sweep is the retry, and one that has queued through an outage would only double it.
    this.function.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: Duration.minutes(1) });

    const all = Object.values(machines);
    // The machines depend on functions that depend on the role's own policy, so that policy cannot name them.
    const policy = new Policy(this, 'Executions', {
      roles: [this.role],
      statements: [
        new PolicyStatement({
          actions: ['states:ListExecutions', 'states:StartExecution'],
          resources: all.map(({ stateMachineArn }) => stateMachineArn),
        }),
        new PolicyStatement({ actions: ['states:DescribeExecution'], resources: all.map(executionsArn) }),
      ],
    });
    new Rule(this, 'Schedule', {
      description: 'Runs the sweeper of eks-node-lifecycle',
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(this.function, { retryAttempts: 0 })],
    }).node.addDependency(policy);
  }
}
