// What a pass that fails means for its drain. Times are epoch milliseconds.
import { formatTime, type Instance, type Result, type WorkloadSettings, waitingUntil } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { cutoffOf, LAST_REQUEST_MS } from '../deadlines.ts';
import { endIfDead } from './node-steps.ts';
import { faultTimeoutFrom, giveUpAt } from './timing.ts';
import type { Drain } from './types.ts';

/** The machine's first retry of a pass that was lost comes this late. */
const RETRY_MS = 3_000;
/** An old drain's passes are far apart, and two that fail are no proof of a failure that has lasted drain.timeout. */
const LEAST_TRIES = 5;

/** A fault, as far as a decision needs to know it: of the cluster, which did not answer or refused us, or else of AWS. */
export type Fault = { readonly reason: string; readonly ofCluster: boolean };

/** A pass: the state that it was given, and when it began. */
type Pass = { readonly given: WaitState; readonly startedAt: number };

/** What a state gains from a pass that has failed. */
export function afterFailure(state: WaitState, { given, startedAt }: Pass, now: number): Partial<WaitState> {
  // The first heartbeat ends a failure of Auto Scaling. The cluster has not been tried until then.
  const gotFurther = given.heartbeatAt === undefined && state.heartbeatAt !== undefined;
  // What the pass saw before its fault was seen, so the failure began no earlier than its last request could have.
  const failingSince = (gotFurther ? undefined : state.failingSince) ?? Math.max(startedAt, now - LAST_REQUEST_MS);
  const { dueAt = startedAt, longestGraceSeconds = 0 } = given;
  const passLost = given.failingSince === undefined ? undefined : given.passLost;
  if (startedAt - dueAt < RETRY_MS) return { failingSince, passLost };
  // The pass that was due may have evicted a pod, and then been lost.
  const graceEndsAt = Math.max(state.graceEndsAt ?? 0, startedAt + longestGraceSeconds * 1000);
  return { failingSince, graceEndsAt, passLost: true };
}

/** When a failing drain must try again: several times before each limit, and when the deadline calls for a pod. */
function retryAt(failingSince: number, drain: Drain, now: number): number {
  const { nextEvictionBy = 0 } = drain.state;
  const timeoutAt = faultTimeoutFrom(failingSince, drain);
  return Math.min(
    now < timeoutAt ? now + (timeoutAt - failingSince) / LEAST_TRIES : Infinity,
    now + Math.max(1000, (cutoffOf(drain) - now) / LEAST_TRIES),
    nextEvictionBy > now ? nextEvictionBy : Infinity,
  );
}

/** The words for a rule that has put off giving up, or nothing. */
function ruledLimit(failingSince: number, drain: Drain): string {
  const seconds = (faultTimeoutFrom(failingSince, drain) - failingSince) / 1000;
  const isLonger = seconds > (drain.settings.timeoutSeconds ?? Infinity);
  const gives = ({ timeoutSeconds = 0 }: WorkloadSettings): boolean => (timeoutSeconds ?? Infinity) >= seconds;
  const [rule] = (drain.settings.rules ?? [])
    .filter(gives)
    .sort((a, b) => (a.timeoutSeconds ?? Infinity) - (b.timeoutSeconds ?? Infinity));
  return isLonger && rule ? `, under ${rule.name}.timeout` : '';
}

/** What a fault means for a drain whose passes have been failing since its `failingSince`. */
export function decideDrainFault({ reason, ofCluster }: Fault, drain: Drain, now: number, instance?: Instance): Result {
  const { failingSince = now, passLost, running, dueAt } = drain.state;
  const dead = endIfDead(drain, instance);
  // A Spot drain evicts in its first pass, and nothing tells that pass from a retry of it.
  const mayBeRetry = drain.kind === 'spot' && dueAt === undefined;
  if (dead && (passLost || mayBeRetry) && running !== '') {
    const message = `${dead.message} Lambda may have lost a pass that overrode a refusal, and its record on the Node cannot be read (${reason}).`;
    return { outcome: ofCluster ? 'cluster-unreachable' : 'failed', message };
  }
  if (dead) return dead;
  const until = giveUpAt(failingSince, drain);
  const recheckAt = Math.min(until, retryAt(failingSince, drain, now));
  const limit = ruledLimit(failingSince, drain);
  if (now < until) return waitingUntil(`a fault to clear (${reason})${limit}`, until, { recheckAt });

  const gaveUp = `Gave up after failing since ${formatTime(failingSince)} (${reason})${limit}.`;
  if (!ofCluster) return { outcome: 'failed', message: `${gaveUp} Check the function's IAM policy and its log.` };
  const remedy = 'Check that the function can reach the cluster, and its access entry and ClusterRole.';
  return { outcome: 'cluster-unreachable', message: `${gaveUp} ${remedy}` };
}
