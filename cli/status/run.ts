import type { Command } from 'commander';
import { parseSeconds } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import { openAccount } from '../account/account.ts';
import { MOST_LISTED } from '../account/executions.ts';
import { findStacks } from '../account/stacks.ts';
import type { StatusOptions } from '../commands/status.ts';
import { exitSoon, interruption, poll } from '../follow/poll.ts';
import { fitScreen, openScreen } from '../follow/screen.ts';
import { FAILED, printResult } from '../output.ts';
import { plainJson } from '../plain-text.ts';
import { formatChanges, formatStatus } from './format.ts';
import { type Status, StatusReader } from './reader.ts';
import { instanceOfNode, readWanted } from './resolve.ts';

const LONGEST_INTERVAL_SECONDS = 3600;

/** Whether the one instance has left its group, and nothing more will happen to it. */
const isOver = ({ subject, open }: Status): boolean => subject !== undefined && !subject.state && open.length === 0;

/** For one instance, a finding is that it is retained, or that something of its own has failed since it last entered service. */
export function exitStatusOf({ subject, open, latest }: Status): number {
  const own = open.filter(({ instance }) => instance);
  const last = latest.find(({ instance, kind, status }) => instance && (kind === 'launch' || status !== 'SUCCEEDED'));
  const hasFailed = own.length === 0 && last !== undefined && last.status !== 'SUCCEEDED';
  return subject && (hasFailed || own.some(({ kind }) => kind === 'retained')) ? FAILED : 0;
}

function requireKnown(status: Status): Status {
  const { subject, cluster, region, latest } = status;
  if (!isOver(status) || latest.length > 0 || subject?.node) return status;
  throw new InputError(
    `The instance ${subject?.instance} is in no Auto Scaling group in ${region}, and none of the latest ${MOST_LISTED} ` +
      `drains or launches of the cluster ${cluster} was for it. Check the id, --cluster and --region.`,
  );
}

async function watch(read: () => Promise<Status>, seconds: number, asJson: boolean): Promise<void> {
  const signal = interruption();
  const screen = openScreen(process.stdout);
  const onFault = asJson ? openScreen(process.stderr).warn : screen.warn;
  let earlier: Status | undefined;
  for await (const status of poll(read, { signal, pauseMs: () => seconds * 1000, onFault })) {
    const news = earlier ? formatChanges(earlier, status) : formatStatus(requireKnown(status));
    if (!asJson) screen.show(formatStatus(status), news);
    else if (news.length > 0) console.log(plainJson(status));
    if (isOver(status)) return exitSoon(exitStatusOf(status));
    earlier = status;
  }
  exitSoon(0);
}

/** Runs `status`. */
export async function runStatus(given: string | undefined, options: StatusOptions, command: Command): Promise<void> {
  const seconds = parseSeconds(options.interval) ?? 0;
  if (seconds < 1 || seconds > LONGEST_INTERVAL_SECONDS) {
    throw new InputError(`--interval must be a duration from 1s to 1h, and is "${options.interval}".`);
  }
  const { instance, node } = given === undefined ? {} : readWanted(given);
  const account = await openAccount(options);
  const stacks = await findStacks(account, options.stack);
  const reader = new StatusReader(account, stacks);
  const id = instance ?? (node && (await instanceOfNode(node, stacks[0].cluster, reader, options)));
  const read = (): Promise<Status> => (id ? reader.instance(id, node) : reader.overview());
  if (options.watch) return watch(read, seconds, command.optsWithGlobals().json === true);

  const status = requireKnown(await read());
  const lines = formatStatus(status);
  // The words about one instance are the answer, and are never cut.
  printResult(command, status, (process.stdout.isTTY && !id ? fitScreen(lines, process.stdout) : lines).join('\n'));
  process.exitCode = exitStatusOf(status);
}
