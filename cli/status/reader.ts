// Reads the state of a cluster's nodes from its stacks.
import pMap from 'p-map';
import { formatTime } from '../../functions/model/index.ts';
import type { Account } from '../account/account.ts';
import { type Listed, listExecutions, readProgress } from '../account/executions.ts';
import type { Progress } from '../account/history.ts';
import { MACHINES, type Machine, type Stack } from '../account/stacks.ts';
import { endedIn, failedRotations, latestOf, MOST_SHOWN, runningIn, worthReading } from './choose.ts';
import { type Entry, executionEntry, failedRotationFor, instanceOf, memberEntry, rotationEntryFor } from './entries.ts';
import { readMember, readMembers } from './members.ts';
import { describeIdle, type Subject } from './subject.ts';

const CONCURRENT_CALLS = 4;
/** How many running executions, and how many ended ones, are searched for a Node's name. A burst may have 400 calls. */
export const MOST_SEARCHED = 50;

/** What `status` prints. docs/status.md explains each key. */
export interface Status {
  readonly cluster: string;
  readonly region: string;
  readonly stacks: readonly string[];
  readonly at: string;
  readonly subject?: Subject;
  readonly open: readonly Entry[];
  readonly latest: readonly Entry[];
}

/** It reads an execution that has ended only once, however long it watches. */
export class StatusReader {
  readonly #account: Account;
  readonly #stacks: readonly [Stack, ...Stack[]];
  readonly #ended = new Map<string, Entry>();

  constructor(account: Account, stacks: readonly [Stack, ...Stack[]]) {
    this.#account = account;
    this.#stacks = stacks;
  }

  /** The whole cluster's status. */
  async overview(): Promise<Status> {
    // In this order, so that an instance at its hook has had the longer to get its execution.
    const members = await readMembers(this.#account, this.#stacks);
    const executions = await this.#list();
    const running = runningIn(executions);
    const read = await this.#entries(running.slice(0, MOST_SHOWN));
    const unread = running.slice(MOST_SHOWN).map((listed) => executionEntry(listed));
    const idle = members.flatMap((member) => memberEntry(member, running) ?? []);
    return this.#status([...read, ...idle, ...unread], await this.#entries(worthReading(endedIn(executions))));
  }

  /** One instance's status. */
  async instance(id: string, known?: string): Promise<Status> {
    const member = await readMember(this.#account, this.#stacks, id);
    const executions = await this.#list();
    const own = executions.filter((listed) => instanceOf(listed) === id);
    const rotations = runningIn(executions).filter(({ machine }) => machine === 'rotate' && member?.managed);
    const rotating = await this.#each(rotations.slice(0, MOST_SHOWN), async (listed) => {
      const progress = await this.#progress(listed);
      return member && !progress.outcome ? rotationEntryFor(member, listed, progress) : undefined;
    });
    const idle = member?.managed ? memberEntry(member, runningIn(own)) : undefined;
    const running = await this.#entries(runningIn(own).slice(0, MOST_SHOWN));
    const open = [...running, idle, ...rotating].filter((entry) => entry !== undefined);
    const ended = await this.#entries(worthReading(endedIn(own)));
    const node = known ?? [...open, ...ended].find((entry) => entry.node)?.node;
    const subject = { instance: id, node, group: member?.group, state: member?.state };
    const failed = await this.#entries(failedRotations(endedIn(executions), own));
    const all = [...ended, ...failed.flatMap((entry) => failedRotationFor(entry, subject, own) ?? [])];
    const status = this.#status(
      open,
      all.sort((a, b) => String(b.endedAt).localeCompare(String(a.endedAt))),
    );
    const isInWork = status.open.some(({ instance }) => instance);
    return { ...status, subject: { ...subject, message: isInWork ? undefined : describeIdle(member, status) } };
  }

  /** The instance that the latest executions know by a Node's name. An address, and so a name, may be used again. */
  async instanceNamed(node: string): Promise<string | undefined> {
    const executions = (await this.#list()).filter(instanceOf);
    const running = runningIn(executions).slice(0, MOST_SEARCHED);
    const candidates = [...running, ...endedIn(executions).slice(0, MOST_SEARCHED)];
    while (candidates.length > 0) {
      const entries = await this.#entries(candidates.splice(0, CONCURRENT_CALLS));
      const found = entries.find((entry) => entry.node === node || entry.node?.startsWith(`${node}.`));
      if (found) return found.instance;
    }
    return undefined;
  }

  /** A list lags, so one that it shows running may have ended. */
  #status(listedOpen: readonly Entry[], ended: readonly Entry[]): Status {
    const { target, now } = this.#account;
    const [{ cluster }] = this.#stacks;
    const open = listedOpen.filter(({ outcome }) => !outcome);
    const latest = latestOf([...listedOpen.filter(({ outcome }) => outcome), ...ended]);
    const stacks = this.#stacks.map(({ name }) => name);
    return { cluster, region: target.region, stacks, at: formatTime(now()), open, latest };
  }

  /** Each machine's latest executions, and those that run, which may be older than all of them. */
  async #list(): Promise<Listed[]> {
    const list = async ([stack, machine]: readonly [Stack, Machine]): Promise<Listed[]> => {
      const { executions, complete } = await listExecutions(this.#account, stack, machine);
      const running = complete ? [] : (await listExecutions(this.#account, stack, machine, 'RUNNING')).executions;
      return [...new Map([...running, ...executions].map((listed) => [listed.arn, listed])).values()];
    };
    const machines = this.#stacks.flatMap((stack) => MACHINES.map((machine) => [stack, machine] as const));
    return (await this.#each(machines, list)).flat();
  }

  #entries(executions: readonly Listed[]): Promise<Entry[]> {
    return this.#each(executions, async (listed) => {
      const key = `${listed.arn} ${listed.endedAt}`;
      const entry = this.#ended.get(key) ?? executionEntry(listed, await this.#progress(listed));
      if (listed.endedAt && entry.outcome) this.#ended.set(key, entry);
      return entry;
    });
  }

  #progress({ arn }: Listed): Promise<Progress> {
    return readProgress(this.#account, arn);
  }

  #each<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
    return pMap(items, work, { concurrency: CONCURRENT_CALLS });
  }
}
