// What `status` says of one execution, or of one instance that has none.
import * as z from 'zod/mini';
import { formatTime, isRetained, isWaiting, movesWaiting } from '../../functions/model/index.ts';
import { allowedSecondsOf, deadlineOf, SPOT_NOTICE_MS } from '../../functions/policy/deadlines.ts';
import { readLifecycleEvent, readSpotWarning } from '../../functions/state/events.ts';
import { parseSettings } from '../../functions/state/settings.ts';
import { waitStateSchema } from '../../functions/state/wait.ts';
import { consoleUrl, type Listed } from '../account/executions.ts';
import { type MachineState, type Progress, rotationIn } from '../account/history.ts';
import type { Machine } from '../account/stacks.ts';
import type { Member } from './members.ts';
import type { Subject } from './subject.ts';

/** One item of the output, as its JSON has it. docs/status.md explains each key. */
export interface Entry {
  readonly kind: Machine | 'retained' | 'unanswered';
  readonly instance?: string;
  readonly node?: string;
  readonly group?: string;
  readonly message?: string;
  readonly until?: string;
  readonly deadline?: string;
  readonly replaced?: number;
  readonly outcome?: string;
  readonly status?: string;
  readonly startedAt?: string;
  readonly endedAt?: string;
  readonly stack?: string;
  readonly execution?: string;
  readonly url?: string;
}

/** Every wait's sentence names its limit so. */
const UNTIL = /until (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)/g;
const hasAction = z.object({ detail: z.object({ LifecycleHookName: z.string() }) });

const timeOf = (ms?: number): string | undefined => (ms && Number.isFinite(ms) ? formatTime(ms) : undefined);

/** The instance after which an execution is named. */
export const instanceOf = ({ machine, name }: Listed): string | undefined =>
  machine === 'rotate' ? undefined : /^i-[0-9a-z]+/.exec(name)?.[0];

/** The group of a drain or a launch, and when it must have ended. */
function limitsOf({ machine, startedAt: firstPassAt }: Listed, { event, memory }: MachineState) {
  const state = waitStateSchema.safeParse(memory ?? {}).data;
  const warning = readSpotWarning(event, firstPassAt);
  if (warning) return { group: state?.spot?.group, deadline: warning.startedAt + SPOT_NOTICE_MS };
  if (!state || !hasAction.safeParse(event).success) return {};
  const { action, metadata, startedAt, destination } = readLifecycleEvent(event, firstPassAt);
  const settings = parseSettings(metadata);
  const usual = settings && allowedSecondsOf(machine === 'launch' ? 'launch' : 'terminate', destination, settings);
  const allowedSeconds = state.extendedSeconds ?? usual;
  return { group: action.group, deadline: allowedSeconds && deadlineOf({ startedAt, allowedSeconds, state }) };
}

/** An execution. Without `progress`, all that is known is what the list said. */
export function executionEntry(listed: Listed, progress?: Progress): Entry {
  const { machine: kind, stack, name: execution, arn, startedAt, endedAt } = listed;
  const { state, message, outcome, status = listed.status } = progress ?? {};
  const limits = state && kind !== 'rotate' ? limitsOf(listed, state) : {};
  const [until] = [...(message ?? '').matchAll(UNTIL)].map(([, time]) => time).sort();
  return {
    ...{ kind, instance: instanceOf(listed), node: state?.report.node },
    ...{ group: kind === 'rotate' ? rotationIn(state)?.work?.group : limits.group, message },
    ...(status === 'RUNNING' && {
      until: message?.includes('yet to be checked') ? undefined : until,
      deadline: timeOf(limits.deadline),
    }),
    ...{ replaced: state?.report.replaced, outcome, status, startedAt: timeOf(startedAt), endedAt: timeOf(endedAt) },
    ...{ stack, execution, url: consoleUrl(arn) },
  };
}

/** A running rotation, as it concerns one instance. Its own sentence names only the first few of a batch. */
export function rotationEntryFor(member: Member, listed: Listed, progress: Progress): Entry | undefined {
  const { work, groups = [] } = rotationIn(progress.state) ?? {};
  const entry = { ...executionEntry(listed, progress), group: member.group };
  const saying = (part: string): Entry => ({ ...entry, message: `${part} ${entry.message}` });
  const concerned = (part: string): Entry => ({ ...saying(part), instance: member.id });
  if (work?.group !== member.group) {
    return groups.includes(member.group) ? saying('This rotation has yet to come to its group.') : undefined;
  }
  const leaver = work.leaving.find(({ id }) => id === member.id);
  if (!leaver && work.awaited.includes(member.id)) return concerned('It is new capacity for the present batch.');
  if (!leaver) return saying('It is not in the present batch.');
  const { node, graceEndsAt = 0, holdEndsAt = 0, refusalEndsAt = 0 } = leaver.drain?.state ?? {};
  if (leaver.emptied) return { ...concerned('It is empty, and goes once its workloads are back.'), node: node?.name };
  if (!leaver.drain) return concerned('It is in the present batch, and its drain has not begun.');
  const own = entry.message?.includes(member.id) ? undefined : timeOf(Math.max(graceEndsAt, holdEndsAt, refusalEndsAt));
  return { ...concerned('It is being drained.'), node: node?.name, until: own ?? entry.until };
}

/** A rotation that has failed, as it concerns one instance. Its cause may name neither, so the time of a drain tells too. */
export function failedRotationFor(entry: Entry, subject: Subject, own: readonly Listed[]): Entry | undefined {
  const { instance, node, group } = subject;
  const words = new Set(entry.message?.split(/[^\w.-]+|\.(?!\w)/));
  const [from, to] = [Date.parse(entry.startedAt ?? ''), Date.parse(entry.endedAt ?? '') + 1000];
  if (words.has(instance) || (node && entry.message?.includes(`ode ${node} `))) return { ...entry, instance };
  if (own.some(({ machine, startedAt }) => machine === 'drain' && from <= startedAt && startedAt <= to))
    return { ...entry, instance, message: `It ran when this node's drain began. ${entry.message}` };
  return group && (entry.group === group || words.has(group)) ? entry : undefined;
}

/** An instance that is retained, or that waits at a hook while none of the `running` executions is for that hook. */
export function memberEntry(member: Member, running: readonly Listed[]): Entry | undefined {
  const { id: instance, group, state } = member;
  if (isRetained(member)) {
    const release = `aws autoscaling terminate-instance-in-auto-scaling-group --instance-id ${instance} --no-should-decrement-desired-capacity`;
    return { kind: 'retained', instance, group, message: `It stays until you move its pods and run: ${release}` };
  }
  const machines = movesWaiting(member).map(({ transition }) => (transition === 'launch' ? 'launch' : 'drain'));
  const isAnswered = running.some((it) => instanceOf(it) === instance && machines.some((one) => one === it.machine));
  if (!isWaiting(member) || isAnswered) return undefined;
  const message =
    `It is in ${state} with no execution. If our hook holds it, the sweeper starts one within two minutes. Otherwise ` +
    "another tool's does: `aws autoscaling describe-lifecycle-hooks` shows which, and its timeout.";
  return { kind: 'unanswered', instance, group, message };
}
