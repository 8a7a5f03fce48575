// Deletes hooks once nothing of ours is open on them.
import { deleteHook } from '../aws/hook-writes.ts';
import { complete, heartbeat, readGroup, runningExecutions } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Group, Hook, Member, Move } from '../model/index.ts';
import {
  ENV,
  isRetained,
  isWarming,
  listSome,
  movesAhead,
  movesWaiting,
  ROTATION_KEYS,
  ROTATION_TAGS,
} from '../model/index.ts';
import { connect, environment, logger } from '../runtime/index.ts';
import { type Findings, type Haste, pacedMembersOf, type Run } from './run.ts';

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

async function heldBy(
  hooks: readonly Hook[],
  members: readonly Member[],
  group: string,
  haste: Haste,
  run: Run,
): Promise<string[]> {
  const held = new Set<string>();
  for (const member of members) {
    for (const hook of hooks) if (await holds(hook, member, group, haste, run)) held.add(member.id);
  }
  return [...held];
}

/**
 * Deletes the hooks, unless something keeps them in place, which the findings then say. `areLast` says that the group
 * keeps none of ours. Resolves with whether they are gone.
 */
export async function retire(
  name: string,
  hooks: readonly Hook[],
  { haste, areLast }: { haste: Haste; areLast: boolean },
  run: Run,
  findings: Findings,
): Promise<boolean> {
  const { paced, signal } = run;
  const wait = (why: string): false => {
    findings.waits.set(name, `Group ${name} keeps our hooks as they are for now, because ${why}.`);
    return false;
  };
  // Auto Scaling has no way to delete only an idle hook, so the group is read again before each. The launch hook goes
  // first, since an instance that it abandons then meets the other.
  const left = hooks.toSorted((a, b) => Number(a.holdsTerminations) - Number(b.holdsTerminations));
  for (const [index, hook] of left.entries()) {
    const group = await paced(() => readGroup(name, signal));
    if (!group) return true;
    if (index === 0 && areLast && haste !== 'all' && (await isRotating(group, run)))
      return wait('a rotation is under way');
    const members = await pacedMembersOf(group, run);
    // It still runs its pods, and its release is drained only if it meets our hook.
    const retained = areLast && haste === 'none' && members.find(isRetained);
    if (retained) return wait(`${retained.id} is retained`);
    const held = await heldBy(left.slice(index), members, name, haste, run);
    if (held.length > 0 && haste !== 'all') return wait(`a drain or a launch is open on ${listSome(held)}`);
    for (const id of held) findings.cutShort.add(id);
    await paced(() => deleteHook(name, hook.name, signal));
    logger.info('Deleted a hook', { group: name, hook: hook.name });
  }
  return true;
}
