import { readCluster } from '../aws/eks.ts';
import { instancesInWork, runningExecutions } from '../aws/step-functions.ts';
import { ENV, type Group } from '../model/index.ts';
import type { InstanceWork, Obstacle, Occasion } from '../policy/removal.ts';
import { ARRIVAL_MS, drainInTheWay, LAST_CORDON_MS, launchInTheWay, rotationInTheWay } from '../policy/removal.ts';
import { environment } from '../runtime/index.ts';
import { AWS_ADVICE } from './cluster-check.ts';
import { settleGroup } from './open-work.ts';
import { NotYet, persist, Refused } from './persist.ts';

/** Groups that the stack is about to let go. */
interface Departure {
  /** The cluster after which their hooks are named. */
  readonly clusterName: string;
  /** Reads them afresh, less those that are gone. */
  groups(): Promise<Group[]>;
  readonly occasion: Occasion;
}

/** Makes it safe to let some groups go: continues their launches, and waits for or refuses any other work on them. */
export async function release({ clusterName, groups, occasion }: Departure, signal: AbortSignal): Promise<void> {
  const arrival = AbortSignal.timeout(ARRIVAL_MS);
  let lastCordon = AbortSignal.abort();
  const heed = async (obstacle: Obstacle | undefined): Promise<void> => {
    // Nothing is lost with a cluster that is known to be gone.
    if (!obstacle || !(await readCluster(clusterName, signal).catch(() => true))) return;
    if (occasion === 'clean-up')
      throw new NotYet(`${obstacle.message} An update goes on regardless, so check its pods.`);
    throw new (obstacle.passes ? NotYet : Refused)(obstacle.message);
  };
  const explain = (fault: string): string => `Could not tell whether a drain is open (${fault}). ${AWS_ADVICE}`;

  await persist(signal, explain, async (now) => {
    // Before the groups are read, so that a rotation which claims one meanwhile shows in one answer or the other.
    const rotations = occasion === 'deletion' ? await runningExecutions(environment(ENV.rotateMachine), signal) : [];
    const present = await groups();
    // First, so that a rotation's new instances are not let past their gate.
    await heed(rotationInTheWay(present, rotations, occasion));
    if (present.length === 0) return;

    const work: InstanceWork[] = [];
    for (const group of present) work.push(...(await settleGroup(group, { clusterName, now, signal })));
    if (work.some(({ is }) => is === 'warmed')) lastCordon = AbortSignal.timeout(LAST_CORDON_MS);
    const interrupted = await instancesInWork(environment(ENV.interruptionMachine), signal);
    const seen = { work, interrupted, waitedLong: arrival.aborted, justWarmed: !lastCordon.aborted };
    await heed(drainInTheWay(seen));
    const launches = launchInTheWay(seen);
    if (launches) throw new NotYet(launches.message);
  });
}
