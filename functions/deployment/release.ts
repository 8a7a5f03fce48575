import type { Group } from '../aws/groups.ts';
import { instancesInWork, runningExecutions } from '../aws/step-functions.ts';
import { ENV } from '../contract.ts';
import { environment } from '../environment.ts';
import { AWS_ADVICE, readCluster } from './cluster-check.ts';
import { judgeDrains, judgeLaunches, judgeRotations, type Obstacle, type Occasion } from './judge-removal.ts';
import { type InstanceWork, settleGroup } from './open-work.ts';
import { NotYet, persist, Refusal } from './persist.ts';

/** Groups that the stack is about to let go. */
export interface Departure {
  /** The cluster after which their hooks are named. */
  readonly clusterName: string;
  /** Reads them afresh, less those that are gone. */
  groups(): Promise<Group[]>;
  readonly occasion: Occasion;
}

async function clusterIsGone(clusterName: string, signal: AbortSignal): Promise<boolean> {
  return readCluster(clusterName, signal).then(
    (cluster) => !cluster,
    () => false,
  );
}

/** Makes it safe to let some groups go: continues their launches, and waits for or refuses any other work on them. */
export async function release({ clusterName, groups, occasion }: Departure, signal: AbortSignal): Promise<void> {
  const startedAt = Date.now();
  let warmedAt = 0;
  const heed = async (obstacle: Obstacle | undefined): Promise<void> => {
    if (!obstacle || (await clusterIsGone(clusterName, signal))) return;
    if (occasion === 'clean-up')
      throw new NotYet(`${obstacle.message} An update goes on regardless, so check its pods.`);
    throw new (obstacle.passes ? NotYet : Refusal)(obstacle.message);
  };
  const explain = (fault: string): string => `Could not tell whether a drain is open (${fault}). ${AWS_ADVICE}`;

  await persist(signal, explain, async () => {
    // Before the groups are read, so that a rotation which claims one meanwhile shows in one answer or the other.
    const rotations = occasion === 'deletion' ? await runningExecutions(environment(ENV.rotateMachine), signal) : [];
    const present = await groups();
    // First, so that a rotation's new instances are not let past their gate.
    await heed(judgeRotations(present, rotations, occasion));
    if (present.length === 0) return;

    const work: InstanceWork[] = [];
    for (const group of present) work.push(...(await settleGroup(group, clusterName, signal)));
    if (work.some(({ is }) => is === 'warmed')) warmedAt = Date.now();
    const interrupted = await instancesInWork(environment(ENV.interruptionMachine), signal);
    const seen = { work, interrupted, waitedMs: Date.now() - startedAt, sinceWarmedMs: Date.now() - warmedAt };
    await heed(judgeDrains(seen));
    const launches = judgeLaunches(seen);
    if (launches) throw new NotYet(launches.message);
  });
}
