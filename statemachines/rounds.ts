// The pace of a drain or a launch while Lambda fails. A round is one Lambda task with its retries, and then a heartbeat.
//
// An execution may have 25,000 history events. A task adds 5, a retry 3, and any other state 2.
//
//   a brief round     5 + 3 × 3, and 13 to count it, send the heartbeat and decide    27 in 60 s
//   a patient round   5 + 6 × 3, and 11                                               34 in 300 s, or 0.114 a second
//   the same, hanging 5 + 4 × 3, and 11                                               28 in 239 s, or 0.118 a second
//   a good pass       9, after 118 s once the wait is 40 minutes old                  0.077 a second, and at most 0.102
//                                                                                     with retries before it
//
// So 48 hours of anything but brief rounds add at most 20,300 events. Each brief round adds up to 22 more than that
// pace (one that hangs has 18 in 47 s), the quick passes of a young wait about 800, and a completion that is throttled
// until the hook's limit about 500. That leaves room for 150 brief rounds in an execution. Passes that a limit
// brings forward add up to 2,700 more, which fit unless Lambda also fails for most of the 48 hours.
//
// A hook holds for 100 times its heartbeat timeout. With one of 8 minutes every round can be brief: 21,600 events.
import { Condition } from 'aws-cdk-lib/aws-stepfunctions';
import type { Retries } from './lambda-task.ts';

/** Attempts 3, 27 and 30 s apart. One that times out has taken a round's time by itself. */
export const BRIEF: Retries = {
  intervalSeconds: 3,
  backoffRate: 9,
  maxDelaySeconds: 30,
  maxAttempts: 3,
  afterTimeout: 0,
};

/** For an execution that has used up its brief rounds. */
export const PATIENT: Retries = {
  intervalSeconds: 50,
  backoffRate: 1,
  maxDelaySeconds: 50,
  maxAttempts: 6,
  afterTimeout: 4,
};

/** Brief rounds for any use. */
const FREE_ROUNDS = 100;
/** The rest are kept for a limit that is near, and for a heartbeat that has failed. */
const MOST_ROUNDS = 150;
/** Two patient rounds. */
const NEAR_SECONDS = 600;
/** A patient round could outlast a heartbeat timeout this short, with the pass and the wait before it. */
const SHORT_HOOK_SECONDS = 480;

/** How many brief rounds have failed. It rides on the event, which every release's function hands back whole. */
export const ROUNDS = '$.event.outage.rounds';

const HOOK_SECONDS = '$.memory.hook.heartbeatSeconds';

/** Whether the next round must be a patient one. */
export function mustBePatient(...pressing: Condition[]): Condition {
  const isShortHook = Condition.and(
    Condition.isPresent(HOOK_SECONDS),
    Condition.numberLessThanEquals(HOOK_SECONDS, SHORT_HOOK_SECONDS),
  );
  const isPressed = Condition.or(Condition.numberLessThanEquals('$.outage.secondsLeft', NEAR_SECONDS), ...pressing);
  return Condition.and(
    Condition.isPresent(ROUNDS),
    Condition.numberGreaterThanEquals(ROUNDS, FREE_ROUNDS),
    Condition.or(Condition.numberGreaterThanEquals(ROUNDS, MOST_ROUNDS), Condition.not(isPressed)),
    Condition.not(isShortHook),
  );
}
