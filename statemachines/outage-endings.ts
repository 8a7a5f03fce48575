// The endings that a machine reaches by itself, while its function fails.
import { Choice, Condition, type IChainable, Pass } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { Outcome, Transition } from '../functions/contract.ts';

/** How the cause starts when a machine ends without its function. */
export const WITHOUT_FUNCTION = 'The function kept failing';

const IF_CLOSED = '$.next.ifClosed';

/** Where the side loop goes when time is up, and when a heartbeat finds the action closed. */
export function outageEndings(
  scope: Construct,
  transition: Transition,
  complete: IChainable,
): { giveUp: IChainable; closed: IChainable } {
  const end = (name: string, outcome: Outcome, succeeded: boolean, message: string): IChainable =>
    new Pass(scope, name, {
      parameters: {
        'event.$': '$.event',
        'completion.$': '$.completion',
        report: { outcome, 'message.$': message, 'instance.$': '$.event.detail.EC2InstanceId' },
        next: { done: true, succeeded },
      },
    }).next(complete);
  const failing = (name: string, outcome: Outcome, consequence: string): IChainable =>
    end(
      name,
      outcome,
      false,
      `States.Format('${WITHOUT_FUNCTION} with {}, ${consequence}. ` +
        "Check its log and concurrency. Its last report: {}', $.outage.error, $.report.message)",
    );
  const giveUp =
    transition === 'launch'
      ? failing('Give up', 'unverified', 'so the instance goes on unchecked')
      : new Choice(scope, 'Retain?')
          .when(
            Condition.stringEquals('$.completion.result', 'ABANDON'),
            failing('Retain', 'retained', 'so the instance is retained'),
          )
          .otherwise(failing('Give up', 'failed', 'so pods may have been cut short'));

  const stale = end(
    'Action is over',
    'stale',
    true,
    "States.Format('The lifecycle action of {} is no longer open.', $.event.detail.EC2InstanceId)",
  );
  const released = failing(
    'Released early',
    'released-early',
    'and the action closed while pods may have been running',
  );
  const forced = failing('Closed after an override', 'forced', 'and the action closed after a refusal was overridden');
  const passSaid = (outcome: Outcome): Condition =>
    Condition.and(Condition.isPresent(IF_CLOSED), Condition.stringEquals(IF_CLOSED, outcome));
  const closed = new Choice(scope, 'Any harm?')
    .when(passSaid('stale'), stale)
    .when(passSaid('forced'), forced)
    .when(Condition.isPresent(IF_CLOSED), released)
    // Until a pass has seen the pods, a drain must take it that there were some.
    .otherwise(transition === 'terminate' ? released : stale);
  return { giveUp, closed };
}
