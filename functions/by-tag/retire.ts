// Deletes hooks once nothing of ours is open on them.
import { deleteHook } from '../aws/hook-writes.ts';
import { complete, heartbeat, membersOf, readGroup, runningExecutions } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Group, Hook, Member, Move } from '../model/index.ts';
import { ENV, isWarming, movesAhead, movesWaiting, ROTATION_KEYS, ROTATION_TAGS } from '../model/index.ts';
import { connect, environment, logger } from '../runtime/index.ts';
import type { Haste, Run } from './run.ts';

/** A tool may have erased the rotation's tag just now, so its Nodes are asked too. */
async function isRotating({ name, tags }: Group, run: Run): Promise<boolean> {
  if (ROTATION_TAGS.owner in tags) return true;
  if ((await runningExecutions(environment(ENV.rotateMachine), run.signal)).length === 0) return false;
  const connection = await connect(run);
  const nodes = connection ? (await new Cluster(connection).nodes.list()).items : [];
  return nodes.some(({ annotations }) => annotations[ROTATION_KEYS.group] === name);
}

async function holds(
  hook: Hook,
  member: Member,
  group: string,
  haste: Haste,
  { paced, signal }: Run,
): Promise<boolean> {
  const transition = hook.holdsTerminations ? 'terminate' : 'launch';
  const meets = (moves: readonly Move[]): boolean => moves.some((move) => move.transition === transition);
  if (!meets(movesWaiting(member))) return meets(movesAhead(member));
  const action = { group, hook: hook.name, instanceId: member.id };
  // The launch of a warming instance drains the pods that have landed on it.
  const mayHurry = transition === 'launch' && (haste === 'all' || (haste === 'launches' && !isWarming(member)));
  if (!mayHurry) return paced(() => heartbeat(action, signal));
  if (await paced(() => complete(action, signal)))
    logger.info('Continued a launch, because its hook is about to be deleted', { instanceId: member.id });
  return false;
}

/** Resolves with what keeps the hooks in place, if anything does. `areLast` says that the group keeps none of ours. */
export async function retire(
  name: string,
  hooks: readonly Hook[],
  { haste, areLast }: { haste: Haste; areLast: boolean },
  run: Run,
): Promise<string | undefined> {
  const { paced, signal } = run;
  const group = await paced(() => readGroup(name, signal));
  if (!group) return undefined;
  if (areLast && haste !== 'all' && (await isRotating(group, run))) return 'a rotation is under way';
  const held: string[] = [];
  for (const member of await paced(() => membersOf(group, signal))) {
    for (const hook of hooks) if (await holds(hook, member, name, haste, run)) held.push(member.id);
  }
  if (held.length > 0 && haste !== 'all') return `a drain or a launch is open on ${held[0]}`;
  if (held.length > 0) logger.error('Deleting the hooks cuts these drains short', { group: name, instances: held });
  // The launch hook first, since an instance that reaches it just now is abandoned.
  for (const hook of hooks.toSorted((a, b) => Number(a.holdsTerminations) - Number(b.holdsTerminations))) {
    await paced(() => deleteHook(name, hook.name, signal));
    logger.info('Deleted a hook', { group: name, hook: hook.name });
  }
  return undefined;
}
