import { Stack } from 'aws-cdk-lib';
import { Rule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { IStateMachine, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { notifyDefinition } from '../../statemachines/notify.ts';
import { machine } from '../machine.ts';
import { consoleHosts } from './console.ts';
import { failuresOf, RED_BY_DESIGN } from './failures.ts';

/** What it takes to publish to a topic that is encrypted with a customer's key. */
const KEY_ACTIONS = ['kms:Decrypt', 'kms:GenerateDataKey*'];

/** Properties of a Notifier. */
export interface NotifierProps {
  readonly topic: ITopic;
  readonly clusterName: string;
  readonly machines: readonly IStateMachine[];
  /** The runbook's address. */
  readonly runbook: string;
  /** Whether alarms publish to the topic too. */
  readonly hasAlarms: boolean;
}

/**
 * Sends one message for each execution that ends red, and for each notice of a function. A machine publishes, and not
 * the rule, because a rule does not escape what it puts in a message, and would need a statement in the policy of a
 * topic that is not ours.
 */
export class Notifier extends Construct {
  readonly machine: StateMachine;

  constructor(scope: Construct, id: string, { topic, clusterName, machines, runbook, hasAlarms }: NotifierProps) {
    super(scope, id);
    this.machine = machine(
      this,
      'Notify',
      'notify: sends a message about a red execution, or an override that is ahead',
      (states) =>
        notifyDefinition(states, {
          topic,
          clusterName,
          hosts: consoleHosts(this),
          outcomes: [...RED_BY_DESIGN, 'failed'],
          runbook,
        }),
    );
    new Rule(this, 'Endings', {
      description: 'Sends a message when an execution of eks-node-lifecycle ends red',
      eventPattern: failuresOf(machines),
      targets: [new SfnStateMachine(this.machine)],
    });
    topic.masterKey?.grant(this.machine, ...KEY_ACTIONS);
    if (topic.masterKey && hasAlarms) this.#admitAlarms(topic.masterKey);
  }

  /** Alarms publish as CloudWatch, which only the key's own policy can admit. CDK skips that for an imported key. */
  #admitAlarms(key: IKey): void {
    key.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: KEY_ACTIONS,
        resources: ['*'],
        conditions: { StringEqualsIfExists: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
  }
}
