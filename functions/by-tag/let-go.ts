// Undoes what is left of ours on the groups that have lost our hooks.
import { setTimeout as sleep } from 'node:timers/promises';
import { instancesInWork, instancesNamed } from '../aws/index.ts';
import { clearNodes } from '../deployment/tidy-up.ts';
import { describeError, ENV, ROTATION_TAGS } from '../model/index.ts';
import type { Candidate } from '../policy/by-tag/visits.ts';
import { disconnect, environment } from '../runtime/index.ts';
import { type Findings, type Run, type Task, toCluster } from './run.ts';
import { untag } from './tagging.ts';

/** An action that opened just as its hook went has its execution by then. */
const EXECUTION_MS = 5_000;

/** By group, an instance whose execution still runs. That needs our rights to learn how its action ended. */
async function attended({ signal }: Run): Promise<Map<string | undefined, string>> {
  await sleep(EXECUTION_MS, undefined, { signal });
  const machines = [ENV.drainMachine, ENV.launchMachine].map(environment);
  const ids = (await Promise.all(machines.map((machine) => instancesInWork(machine, signal)))).flatMap((some) => [
    ...some,
  ]);
  return new Map([...(await instancesNamed(ids, signal))].map(([id, { group }]) => [group, id]));
}

/** The tag goes last, so that a later run repeats whatever fails. With haste there is none, and it goes regardless. */
export async function letGo(
  leavers: readonly Candidate[],
  { haste }: Task,
  run: Run,
  findings: Findings,
): Promise<void> {
  if (leavers.length === 0) return;
  const running = haste === 'all' ? new Map() : await attended(run);
  const hadNodes = leavers.some(({ tag, ownership }) => tag?.proven || ownership?.is !== 'foreign');
  const clearing = hadNodes ? clearNodes(toCluster(run)) : undefined;
  const fault = await clearing?.catch((error: unknown) => describeError(error));
  if (fault) disconnect();
  for (const { group } of leavers) {
    const { name, tags } = group;
    if (fault)
      findings.uncleared.set(name, `Group ${name} has lost our hooks, and its Nodes are not cleared: ${fault}`);
    const id = running.get(name);
    if (id) findings.waits.set(name, `Group ${name} keeps our tag for now, because the execution of ${id} still runs.`);
    else if (!fault || haste === 'all')
      await untag(group, run, ROTATION_TAGS.tried in tags ? [ROTATION_TAGS.tried] : []);
  }
}
