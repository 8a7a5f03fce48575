// A rotation's progress, its end, and how to go on after Ctrl-C.
import { PAUSE_TAG, ROTATION_TASKS } from '../../functions/model/index.ts';
import { consoleUrl } from '../account/executions.ts';
import { rotationIn } from '../account/history.ts';
import type { Target } from '../account/target.ts';
import { oneLine } from '../follow/screen.ts';
import type { Followed } from './execution.ts';
import type { Input } from './input.ts';
import type { Plan } from './plan.ts';

const BAR_WIDTH = 20;
const TASKS: Readonly<Record<string, string>> = ROTATION_TASKS;

/** How far it is, and what it does. A real run chooses each batch afresh, so it may pass the plan's total. */
export function formatProgress(
  { state, message }: Followed,
  planned?: number,
): { bar: string; step: string; message: string } {
  const replaced = state?.report.replaced ?? 0;
  const total = planned && Math.max(planned, replaced);
  const filled = total ? Math.floor((BAR_WIDTH * replaced) / total) : 0;
  return {
    bar: total ? `[${'#'.repeat(filled).padEnd(BAR_WIDTH, '-')}] ` : '',
    step: `${replaced}${total ? ` of ${total}` : ''} replaced. ${TASKS[state?.next?.step ?? ''] ?? TASKS.admit}`,
    message,
  };
}

/** An execution, as the JSON has it. */
export function summaryOf({ name: execution, arn, status, outcome, message, state }: Followed): object {
  const { replaced, remaining, notes, left } = state?.report ?? {};
  return { execution, arn, url: consoleUrl(arn), status, outcome, message, replaced, remaining, notes, left };
}

/** How it ended. */
export function formatEnd({ arn, status, outcome, message, state }: Followed): string[] {
  const notes = (state?.report.notes ?? []).map((note) => `Note: ${note}`);
  const head = `${status === 'SUCCEEDED' ? 'Ended' : 'FAILED'} as ${outcome}.`;
  return [`${head} ${message}`, ...notes, consoleUrl(arn)].map(oneLine);
}

const forShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** In the shorthand of `aws`, or as JSON for a name that would break that. */
function pauseTags(groups: readonly string[]): string {
  const tag = { ResourceType: 'auto-scaling-group', Key: PAUSE_TAG, Value: 'true', PropagateAtLaunch: false };
  const tags = groups.map((ResourceId) => ({ ResourceId, ...tag }));
  if (!groups.every((group) => /^[\w.-]+$/.test(group))) return forShell(JSON.stringify(tags));
  const shorthand = (it: object): string =>
    Object.entries(it)
      .map((pair) => pair.join('='))
      .join(',');
  return tags.map(shorthand).join(' ');
}

/** The groups that a pause must cover: by the rotation's own state, or else by the plan or the input. */
export function groupsLeft({ state }: Followed, input: Input, plan?: Plan): string[] {
  const { work, groups } = rotationIn(state) ?? {};
  const left = groups && [...(work ? [work.group] : []), ...groups];
  return left ?? plan?.plan.map(({ group }) => group) ?? [input.groups ?? 'GROUP'].flat().map(String);
}

/** What to do about a rotation that goes on without us. */
export function formatLeaving({ name, arn, state }: Followed, groups: readonly string[], target: Target): string[] {
  const { region, profile, usesKeys } = target;
  const where = `--region ${region}${profile && !usesKeys ? ` --profile ${forShell(profile)}` : ''}`;
  const { order } = rotationIn(state) ?? {};
  // The key came with the release that heeds the tag.
  const pause =
    order && order.usualBatch === undefined
      ? ['The stack is from an earlier release, which cannot pause a rotation.']
      : [
          'To pause it after its present batch (delete the tag before the next rotation):',
          `  aws autoscaling create-or-update-tags ${where} --tags ${pauseTags(groups)}`,
        ];
  return [
    `The rotation ${name} is still running. To follow it, run the same command again, or \`status --watch\`.`,
    ...pause,
    'To stop it now, and roll back:',
    `  aws stepfunctions stop-execution ${where} --execution-arn ${arn}`,
  ].map(oneLine);
}
