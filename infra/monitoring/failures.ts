import { Metric, Stats } from 'aws-cdk-lib/aws-cloudwatch';
import { type EventPattern, Match, Rule } from 'aws-cdk-lib/aws-events';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { FOUND_CLOSED, OUTCOME_SUCCEEDS, ROTATION_SUCCEEDS } from '../../functions/contract.ts';
import { WITHOUT_FUNCTION } from '../../statemachines/outage-endings.ts';
import { PERIOD } from './metrics.ts';
import { admitRules, eventQueue } from './queues.ts';

/** The errors with which an execution that did its job ends, so that it shows red. Any other means that it broke. */
export const RED_BY_DESIGN: string[] = Object.entries({ ...OUTCOME_SUCCEEDS, ...ROTATION_SUCCEEDS })
  .filter(([outcome, succeeds]) => !succeeds && outcome !== 'failed')
  .map(([outcome]) => outcome);

/** Matches the machines' executions as they end red. One that an operator stops is left to the sweeper. */
export function failuresOf(machines: readonly IStateMachine[], ending: object = {}): EventPattern {
  return {
    source: ['aws.states'],
    detailType: ['Step Functions Execution Status Change'],
    detail: {
      stateMachineArn: machines.map(({ stateMachineArn }) => stateMachineArn),
      status: ['FAILED', 'TIMED_OUT'],
      ...ending,
    },
  };
}

/**
 * Counts the endings that a machine can reach while Lambda is down, when no function emits a metric. Step Functions'
 * own metrics cannot tell one error from another, but a rule can, and EventBridge counts its matches at no charge.
 */
export class Failures extends Construct {
  readonly broke: Metric;
  readonly retained: Metric;
  readonly unverified: Metric;

  constructor(scope: Construct, id: string, machines: readonly IStateMachine[]) {
    super(scope, id);
    const queue = eventQueue(this, 'Queue');
    const count = (name: string, what: string, ending: object): Metric => {
      const rule = new Rule(this, name, {
        description: `Counts the executions of eks-node-lifecycle that ${what}`,
        eventPattern: failuresOf(machines, ending),
        // AWS does not say whether it counts for a rule that has no target.
        targets: [{ bind: () => ({ arn: queue.queueArn }) }],
      });
      return new Metric({
        namespace: 'AWS/Events',
        metricName: 'TriggeredRules',
        dimensionsMap: { RuleName: rule.ruleName },
        statistic: Stats.SUM,
        period: PERIOD,
        label: `Executions that ${what}`,
      });
    };
    this.broke = count('Broke', 'broke', {
      $or: [
        { error: Match.anythingBut(...RED_BY_DESIGN) },
        // No function has counted these. A rule of their own would not fit in the largest stacks.
        {
          error: ['forced', 'released-early'],
          cause: Match.anyOf(Match.prefix(WITHOUT_FUNCTION), Match.prefix(FOUND_CLOSED)),
        },
      ],
    });
    this.retained = count('Retained', 'ended as retained', { error: ['retained'] });
    this.unverified = count('Unverified', 'ended as unverified', { error: ['unverified'] });
    admitRules(queue, this);
  }
}
