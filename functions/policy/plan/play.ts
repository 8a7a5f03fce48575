// Plays the drains of some nodes out to their ends, side by side, with the drain's own decision.
import type { DrainSettings, Node } from '../../model/index.ts';
import { newWaitState } from '../../state/wait.ts';
import { atDeadline, cutoffOf, deadlineOf, waitSeconds } from '../deadlines.ts';
import { type Drain, withOverrides, withRetention } from '../drain/index.ts';
import type { Atlas } from './atlas.ts';
import { ImaginedCluster } from './imagined-cluster.ts';
import { type Act, playPass } from './imagined-pass.ts';
import type { Played } from './types.ts';

/** A real drain polls, and so notices what no limit announces, such as a pod that has been starting for too long. */
const quietMs = (ageMs: number): number => Math.max(60_000, ageMs / 10);

/** The drain that a termination starts. It waits for pods alone, and its group can retain an instance. */
function drainOf({ instanceId = '' }: Node, settings: DrainSettings, startedAt: number): Drain {
  return {
    ...{ kind: 'hook', instanceId, group: '', startedAt, userSteps: {}, allowedSeconds: settings.deadlineSeconds },
    settings: { ...settings, waitForLoadBalancers: false, waitForVolumes: false },
    state: newWaitState({ retains: true }),
  };
}

/** What becomes of some nodes that go together, and the UIDs of the pods whose workloads go down. */
export function playDrains(
  leaving: readonly Node[],
  atlas: Atlas,
  settings: DrainSettings,
  startedAt: number,
): { played: Played[]; down: ReadonlySet<string> } {
  const cluster = new ImaginedCluster(atlas, leaving, startedAt);
  const cordoned = [...leaving, ...atlas.cordoned];
  const ends = new Map<Act, Played>();
  const acts = leaving.map((node): Act => {
    const unschedulable = node.unschedulable || !atlas.dryRuns.cordons.has(node.name);
    const drain = drainOf(node, settings, startedAt);
    return { atlas, cluster, drain, node: { ...node, unschedulable }, cordoned, fates: new Map() };
  });

  /** Gives the time of the drain's next limit. */
  const pass = (act: Act): number => {
    const { drain, node, fates } = act;
    const result = atDeadline(playPass(act), drain, cluster.now);
    if (!('outcome' in result)) return Math.min(result.recheckAt, cutoffOf(drain));
    const { outcome } = withRetention(withOverrides(result, drain.state), drain);
    const pods = atlas.podsOn(node.name);
    const exits = pods.map(({ uid, graceEndsAt = 0 }) => {
      const { removal, held } = fates.get(uid) ?? {};
      return removal ? removal.at + removal.graceSeconds * 1000 : held ? Infinity : graceEndsAt;
    });
    const emptyAt = Math.min(cluster.now, Math.max(startedAt, ...exits));
    ends.set(act, { node, pods, outcome, deadlineAt: deadlineOf(drain), emptyAt, fates });
    if (outcome !== 'retained') cluster.terminate(node.name);
    return Infinity;
  };

  for (let open = acts; open[0]; open = open.filter((act) => !ends.has(act))) {
    const { now } = cluster;
    const limitAt = Math.min(...open.map(pass), now + quietMs(now - startedAt));
    // A change in the cluster is noticed at the pace of the real passes.
    const changeAt = Math.min(cluster.nextAt, limitAt);
    const noticedAt = changeAt + waitSeconds(open[0].drain, changeAt, Infinity, 0) * 1000;
    cluster.advanceTo(Math.max(now + 1000, Math.min(limitAt, noticedAt)));
  }
  return { played: acts.flatMap((act) => ends.get(act) ?? []), down: cluster.down };
}
