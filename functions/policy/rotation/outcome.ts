// Turns the result of a rotation's pass into the state that the machine acts on.
import * as z from 'zod/mini';
import { DEFAULT_SETTINGS, type DrainSettings, ROTATION_SUCCEEDS, type ROTATION_TASKS } from '../../contract.ts';
import { counted, formatTime, listSome } from '../../model/index.ts';
import { digest, executionName } from '../../state/execution-names.ts';
import { type Rotation, rotationSchema, type Work } from '../../state/rotation.ts';
import { describeForecast } from './forecast.ts';
import { isRollingBack, type Progress, poll, taskOf } from './phases.ts';

/** Task, Wait and Choice make 9 history events, and six retries 18 more. An execution may have 25,000. */
const PASS_EVENTS = 9;
const RETRIED_PASS_EVENTS = 27;
const MOST_EVENTS = 22_000;
/** The first retry comes after 3 s, so a pass that starts sooner after its time has had none. */
const ON_TIME_MS = 2_500;

/** Which execution this is: its name, and the ARN of the `rotate` machine. */
export type Identity = { readonly execution: string; readonly machine: string };

/** How long until the next pass. */
export function secondsToWait(progress: Progress, now: number): number {
  if ('waitSeconds' in progress) return progress.waitSeconds;
  const paced = Math.min(Math.max((now - progress.since) / 10_000, 5), 30);
  return Math.max(1, Math.ceil(Math.min(paced, (progress.until - now) / 1000)));
}

/** The end of a rotation. */
export type RotationEnd = { readonly outcome: keyof typeof ROTATION_SUCCEEDS; readonly message: string };

/** The end of a rotation whose input is wrong. */
export function invalidInput(problem: string): RotationEnd {
  return { outcome: 'invalid-input', message: `${problem} Nothing was changed.` };
}

type Facts = Partial<Pick<Rotation, 'replaced' | 'remaining' | 'notes' | 'left' | 'plan' | 'blockers' | 'nodes'>>;

/** The state of a `rotate` execution after a pass. A stored format. */
export interface RotationState extends Identity {
  readonly report: { readonly outcome: RotationEnd['outcome'] | 'rotating'; readonly message: string } & Facts;
  readonly next: {
    readonly done: boolean;
    readonly succeeded: boolean;
    readonly waitSeconds: number;
    readonly step?: keyof typeof ROTATION_TASKS;
    /** The name of the execution that is to carry on. */
    readonly successor?: string;
  };
  readonly memory?: unknown;
}

/** The end of a rotation that has no group left to work on. */
export function endOf(rotation: Rotation): RotationEnd {
  const { order, stop, replaced, remaining, left, plan, groups = [] } = rotation;
  const leftOver = left.length > 0 ? ` Left as it is: ${left.join(' ')}` : '';
  if (order.dryRun) {
    const total = plan.reduce((sum, group) => sum + group.total, 0);
    const message = `A rotation would replace ${counted(total, 'instance')}. ${describeForecast(rotation)} Nothing was changed.`;
    return { outcome: 'planned', message };
  }
  if (order.kind === 'heal') {
    const message = `${stop} The group is rolled back. Start the rotation again to finish it.${leftOver}`;
    if (stop) return { outcome: 'healed', message };
    return { outcome: 'ignored', message: 'The group needs no rollback, or another rotation has taken it over.' };
  }
  const total = counted(replaced, 'instance');
  if (!stop && remaining)
    return { outcome: 'paused', message: `Replaced ${total}, and paused with ${remaining} to go. ${left.join(' ')}` };
  if (!stop) return { outcome: 'rotated', message: `Replaced ${total}, and none is left to replace.${leftOver}` };
  const skipped = groups.length > 0 ? ` Not begun: ${listSome(groups)}.` : '';
  const message = `${stop} The rotation stopped after replacing ${total}, and was rolled back.${leftOver}${skipped}`;
  return { outcome: 'stopped', message };
}

/** An end with what the rotation's drains have overridden, which makes it no success. */
function withOverrides({ outcome, message }: RotationEnd, { overrides }: Pick<Rotation, 'overrides'>): RotationEnd {
  if (!overrides) return { outcome, message };
  const more = overrides.length > 3 ? '; and more' : '';
  const told = `${message} Overridden: ${overrides.slice(0, 3).join('; ')}${more}.`;
  return { outcome: ROTATION_SUCCEEDS[outcome] ? 'forced' : outcome, message: told };
}

/** The state that ends an execution. */
export function endedRotation(identity: Identity, found: RotationEnd, rotation?: Rotation): RotationState {
  const end = withOverrides(found, rotation ?? {});
  const { replaced, remaining, notes, left, plan, blockers, nodes = [] } = rotation ?? {};
  const facts = end.outcome === 'planned' ? { plan, blockers, nodes, notes } : { replaced, remaining, notes, left };
  const next = { done: true, succeeded: ROTATION_SUCCEEDS[end.outcome], waitSeconds: 0 };
  return { report: { ...end, ...facts }, next, ...identity };
}

/** When a pass began and ended. */
type Span = { readonly passAt: number; readonly now: number };

/** The state that leads to another pass: in this execution or, when its history is nearly full, in a new one. */
export function ongoingRotation(identity: Identity, rotation: Rotation, progress: Progress, span: Span): RotationState {
  const [{ message }, { replaced }, { passAt, now }] = [progress, rotation, span];
  const waitSeconds = secondsToWait(progress, now);
  const onTime = passAt - (rotation.dueAt ?? 0) < ON_TIME_MS;
  const events = rotation.events + (onTime ? PASS_EVENTS : RETRIED_PASS_EVENTS);
  const dueAt = now + waitSeconds * 1000;
  const keep = (more: Partial<Rotation>) => z.encode(rotationSchema, { ...rotation, dueAt, ...more });
  if (events < MOST_EVENTS) {
    const next = { done: false, succeeded: false, waitSeconds, step: taskOf(rotation) };
    return { report: { outcome: 'rotating', message, replaced }, next, ...identity, memory: keep({ events }) };
  }
  const part = rotation.part + 1;
  const successor = executionName(rotation.name, `part${part + 1}-${digest(identity.execution)}`);
  const handedOn = `The rotation is not over. It goes on in the execution ${successor}.`;
  const next = { done: true, succeeded: true, waitSeconds, successor };
  const memory = keep({ events: 0, part, predecessor: identity.execution });
  return { report: { outcome: 'continued', message: handedOn, replaced }, next, ...identity, memory };
}

type AfterFault = Progress | RotationEnd | { readonly stop: string; readonly work: Work };

/** A fault is waited out for `drain.timeout`. Then the rotation stops and, if its rollback fails for as long, leaves that to the sweeper. */
export function decideRotationFault(reason: string, rotation: Rotation, drain: DrainSettings, now: number): AfterFault {
  const { work, replaced, failingSince = now } = rotation;
  const until = failingSince + (drain.timeoutSeconds ?? DEFAULT_SETTINGS.drain.timeoutSeconds ?? 0) * 1000;
  if (now < until) return poll(`a fault to clear (${reason}), until ${formatTime(until)}`, failingSince, until);

  const gaveUp = `Gave up after failing since ${formatTime(failingSince)} (${reason}). Check the function's log, its rights and its way to the cluster.`;
  if (!work || work.phase === 'queue') return { outcome: 'failed', message: `${gaveUp} Replaced so far: ${replaced}.` };
  if (!isRollingBack(work)) return { stop: gaveUp, work };
  const message = `${rotation.stop ?? ''} Group ${work.group} could not be put back, which the sweeper will try again. ${gaveUp}`;
  return { outcome: 'failed', message: message.trim() };
}
