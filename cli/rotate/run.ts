import type { Command } from 'commander';
import { counted, describeError, formatTime } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import { type Account, openAccount } from '../account/account.ts';
import { PassingFault } from '../account/errors.ts';
import { consoleUrl, listExecutions } from '../account/executions.ts';
import { findStacks, type Stack } from '../account/stacks.ts';
import type { RotateOptions } from '../commands/rotate.ts';
import { exitSoon, interruption } from '../follow/poll.ts';
import { formatSpan, oneLine, openScreen } from '../follow/screen.ts';
import { FAILED, printResult } from '../output.ts';
import { confirm, requireTerminal } from './consent.ts';
import { type Followed, follow, start, unread } from './execution.ts';
import { formatEnd, formatLeaving, formatProgress, groupsLeft, summaryOf } from './format.ts';
import { type Input, inputOf } from './input.ts';
import { DRY_RUN_PREFIX, newName, prefixFor } from './names.ts';
import { formatPlan, hasFinding, type Plan, readPlan, totalOf } from './plan.ts';

/** One use of the command. */
interface Job {
  readonly account: Account;
  readonly stack: Stack;
  readonly input: Input;
  readonly signal: AbortSignal;
}

/** How it ends: its exit status, its last words, and what the JSON has. */
type End = { readonly status: number; readonly lines: string[]; readonly plan?: Plan; readonly rotation?: Followed };

const tell = (...lines: string[]): void => console.error(lines.map(oneLine).join('\n'));

async function onlyStack(account: Account, name?: string): Promise<Stack> {
  const [stack, ...others] = await findStacks(account, name);
  if (others.length === 0) return stack;
  const names = [stack, ...others].map((it) => it.name).join(', ');
  throw new InputError(`The cluster ${stack.cluster} has several stacks. Give --stack with one of: ${names}`);
}

function refuseIfInvalid({ outcome, message }: Followed): void {
  if (outcome !== 'invalid-input') return;
  const isOlder = message.includes(' is not a field.');
  throw new InputError(
    `${message}${isOlder ? '\nThe stack is from an earlier release. Upgrade it, or drop that flag.' : ''}`,
  );
}

async function dryRun({ account, stack, input, signal }: Job): Promise<Followed> {
  let last = unread(stack, newName(DRY_RUN_PREFIX, account.now()));
  await start(account, stack, last.name, { ...input, dryRun: true });
  const screen = openScreen(process.stderr);
  try {
    for await (last of follow(account, stack, last.name, { signal, onFault: screen.warn })) {
      const line = `Planning. ${last.message}`;
      screen.show([line], /^Waiting|has failed/.test(last.message) ? [line] : []);
    }
  } finally {
    screen.clear();
  }
  refuseIfInvalid(last);
  return last;
}

/** Follows a rotation. However we leave before its end, the operator learns that it goes on. */
async function accompany({ account, stack, input, signal }: Job, name: string, plan?: Plan): Promise<End> {
  const [screen, since] = [openScreen(process.stderr), Date.now()];
  let last = unread(stack, name);
  let said = '';
  try {
    for await (last of follow(account, stack, name, { signal, onFault: screen.warn })) {
      const { bar, step, message } = formatProgress(last, plan && totalOf(plan));
      const isNews = last.status === 'RUNNING' && said !== step + message;
      const lines = [`${bar}${step} (${formatSpan(Date.now() - since)})`, `  ${message}`];
      screen.show(lines, isNews ? [`${formatTime(account.now())} ${step}: ${message}`] : []);
      said = step + message;
    }
  } finally {
    screen.clear();
    if (last.status === 'RUNNING') tell('', ...formatLeaving(last, groupsLeft(last, input, plan), account.target));
  }
  if (last.status === 'RUNNING') return { status: signal.reason, lines: [], plan, rotation: last };
  refuseIfInvalid(last);
  return { status: last.status === 'SUCCEEDED' ? 0 : FAILED, lines: formatEnd(last), plan, rotation: last };
}

async function begin(job: Job, plan: Plan): Promise<End> {
  const { account, stack, input } = job;
  const { name, arn } = unread(stack, newName(prefixFor(input), account.now()));
  // Ctrl-C waits for this call, so that we know what to say.
  await start(account, stack, name, input).catch((error: unknown) => {
    if (!(error instanceof PassingFault)) throw error;
    const doubt = `The rotation ${name} may have started all the same. If it runs, the same command follows it.`;
    throw new InputError(`${describeError(error)}\n${doubt}`);
  });
  tell(`Started ${name}. Ctrl-C leaves it running.`, consoleUrl(arn));
  return accompany(job, name, plan);
}

async function rotate(job: Job, options: RotateOptions, show: (...lines: string[]) => void): Promise<End> {
  const { account, stack, input, signal } = job;
  const running = options.dryRun ? [] : (await listExecutions(account, stack, 'rotate', 'RUNNING')).executions;
  const same = running.find(({ name }) => name.startsWith(prefixFor(input)));
  if (same) {
    tell(`${same.name} is running with the same flags, so this follows it and starts none.`, consoleUrl(same.arn));
    return accompany(job, same.name);
  }

  const planned = await dryRun(job);
  if (signal.aborted) return { status: signal.reason, lines: ['Nothing was started.'] };
  if (planned.outcome !== 'planned') return { status: FAILED, lines: formatEnd(planned), rotation: planned };
  const plan = readPlan(planned.state?.report);
  const heading = `Cluster ${stack.cluster} (${account.target.region}, stack ${stack.name})`;
  if (options.dryRun) return { status: hasFinding(plan) ? FAILED : 0, lines: [heading, ...formatPlan(plan)], plan };
  show(heading, ...formatPlan({ ...plan, message: plan.message.replace(' Nothing was changed.', '') }));
  if (totalOf(plan) === 0) return { status: 0, lines: ['There is nothing to replace, so nothing was started.'], plan };

  const others = running.map(({ name }) => name).filter((name) => !name.startsWith(DRY_RUN_PREFIX));
  if (others.length > 0) tell(`Running already: ${others.join(', ')}. On the same group, this one waits its turn.`);
  const question = `Replace ${counted(totalOf(plan), 'instance')} of the cluster ${oneLine(stack.cluster)}?`;
  const agreed = options.yes || (await confirm(question, signal));
  if (agreed && !signal.aborted) return begin(job, plan);
  return { status: signal.reason ?? FAILED, lines: ['Nothing was started.'], plan };
}

/** Runs `rotate`. */
export async function runRotate(options: RotateOptions, command: Command): Promise<void> {
  const input = inputOf(options, Date.now());
  if (!options.yes && !options.dryRun) requireTerminal();
  const account = await openAccount(options);
  const stack = await onlyStack(account, options.stack);
  // Whoever is asked must see the plan, wherever the result goes.
  const isResult = !command.optsWithGlobals().json && (options.yes || process.stdout.isTTY);
  const show = isResult ? (...lines: string[]) => console.log(lines.map(oneLine).join('\n')) : tell;
  const { status, lines, plan, rotation } = await rotate(
    { account, stack, input, signal: interruption() },
    options,
    show,
  );
  const where = { cluster: stack.cluster, region: account.target.region, stack: stack.name };
  const result = { ...where, input, plan: plan ?? null, rotation: rotation ? summaryOf(rotation) : null };
  printResult(command, result, lines.map(oneLine).join('\n'));
  exitSoon(status);
}
