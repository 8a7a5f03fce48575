import { Aws } from 'aws-cdk-lib';
import { Choice, Condition, CustomState } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { ROTATION_TAGS } from '../functions/contract.ts';
import { catchAll } from './catch.ts';
import { hasString } from './lifecycle-call.ts';
import { hasHadNoPass, isDownTo, NOW, type Overtime } from './outage.ts';

const ENDS_AT = '$.grace.Tags[0].Value';
/** How far past the count-down's end a read that fails is tried again. */
const UNREAD_SECONDS = 300;

/**
 * A rotation may have begun grace periods that a drain with no good pass cannot see. So before such a drain gives up it
 * reads the group's tag, and goes on until that time, when it reads the tag again. It stops when the count-down, which
 * goes below zero meanwhile, comes to `floorSeconds`.
 */
export function awaitRotationGrace(
  scope: Construct,
  { keepTrying, tryAgain, giveUp }: Overtime,
  floorSeconds: number,
): void {
  const graceRuns = Condition.and(
    Condition.isPresent(NOW),
    hasString(ENDS_AT),
    Condition.isTimestamp(ENDS_AT),
    Condition.timestampLessThanEqualsJsonPath(NOW, ENDS_AT),
  );
  const read = new CustomState(scope, 'Read the grace tag', {
    stateJson: {
      Type: 'Task',
      Resource: `arn:${Aws.PARTITION}:states:::aws-sdk:autoscaling:describeTags`,
      Parameters: {
        Filters: [
          { Name: 'auto-scaling-group', 'Values.$': 'States.Array($.event.detail.AutoScalingGroupName)' },
          { Name: 'key', Values: [ROTATION_TAGS.graceEndsAt] },
        ],
      },
      ResultPath: '$.grace',
      TimeoutSeconds: 15,
    },
  });
  read.addRetry({ maxAttempts: 3 });
  read.next(new Choice(scope, 'Grace period running?').when(graceRuns, keepTrying).otherwise(giveUp));
  catchAll(read, new Choice(scope, 'Read it later?').when(isDownTo(-UNREAD_SECONDS), giveUp).otherwise(tryAgain));

  keepTrying
    .when(Condition.and(hasHadNoPass(), isDownTo(floorSeconds)), giveUp)
    .when(Condition.and(hasHadNoPass(), isDownTo(0), Condition.not(graceRuns)), read);
}
