import pMap from 'p-map';
import { type Group, managedGroups, membersOf } from '../aws/groups.ts';
import { isRetained, isWaiting } from '../aws/lifecycle-states.ts';
import { measure } from '../metrics.ts';
import { RETURN_MS } from '../pass/scope.ts';
import { adopt } from './adopt.ts';
import { checkSetup } from './check-setup.ts';
import { attended, orphansIn } from './orphans.ts';
import { healRotations, rotateOnDrift } from './rotations.ts';

/** Few, because drains need the same rate limit. */
const CONCURRENT_CALLS = 3;
const eachOf = <T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, work, { concurrency: CONCURRENT_CALLS, stopOnError: false });

async function adoptOrphans(groups: readonly Group[], signal: AbortSignal): Promise<void> {
  let running: ReturnType<typeof attended> | undefined;
  let retained = 0;
  await eachOf(groups, async (group) => {
    const members = await membersOf(group, signal);
    retained += members.filter(isRetained).length;
    const waiting = members.filter(isWaiting);
    if (waiting.length === 0) return;
    running ??= attended(signal);
    await eachOf(await orphansIn(group.name, waiting, await running, signal), (orphan) => adopt(orphan, signal));
  });
  measure('RetainedInstances', retained);
}

/** One sweep. Its parts are independent, and it counts as done only when they all are. */
export async function sweep(remainingMs: number): Promise<void> {
  const signal = AbortSignal.timeout(remainingMs - RETURN_MS);
  const groups = await managedGroups(signal);
  await eachOf([adoptOrphans, checkSetup, healRotations, rotateOnDrift], (part) => part(groups, signal));
  measure('Sweeps');
}
