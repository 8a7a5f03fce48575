// Whose a Spot instance is. Its warning names no group.
import { groupNameOf, readInstance } from '../aws/index.ts';
import { type DrainSettings, describeError, type Ending, type Group, INSTANCE_TAG, noted } from '../model/index.ts';
import type { Drain } from '../policy/drain/index.ts';
import {
  abortWithin,
  amendState,
  entryFor,
  managedNames,
  ourCluster,
  ourHooks,
  readSettings,
} from '../runtime/index.ts';
import { hooksTagOf } from '../state/hooks-tag.ts';
import type { WaitState } from '../state/wait.ts';

/** How long each of Auto Scaling and EC2 gets, out of the two minutes. */
const CALL_MS = 3_000;

/** The settings of a Spot drain. Where its group's could not be read, only the deadline ends a refusal or a hold. */
export function spotSettings(spot: WaitState['spot']): DrainSettings {
  const { drain } = readSettings(spot?.metadata);
  return spot?.unread ? { ...drain, timeoutSeconds: null, maxHoldSeconds: drain.deadlineSeconds } : drain;
}

async function fromHook({ instanceId }: Drain, signal: AbortSignal): Promise<WaitState['spot']> {
  const group = await groupNameOf(instanceId, signal);
  const hook = group && (await ourHooks(group, signal)).terminate;
  return group && hook ? { group, metadata: hook.metadata } : undefined;
}

function isOurs(group: string, tags: Group['tags']): boolean {
  const byTag = hooksTagOf({ tags }, ourCluster()) ?? entryFor({ name: group, tags });
  return managedNames().includes(group) || tags[INSTANCE_TAG] === ourCluster() || byTag !== undefined;
}

/** EC2's tags can show that an instance is ours, but not that it is not: an old one may lack ours. */
async function fromTags(drain: Drain, fault: unknown, signal: AbortSignal): Promise<WaitState['spot']> {
  const { group, tags = {} } = (await readInstance(drain.instanceId, signal).catch(() => undefined)) ?? {};
  if (!group || !isOurs(group, tags)) throw fault;
  const warning = `The group's own settings could not be read (${describeError(fault)}).`;
  amendState(drain, { warnings: noted(drain.state.warnings, [warning]) });
  return { group, unread: true };
}

/** An instance is ours if its group carries our hook, which also has its settings. Resolves with the end of one that is not. */
export async function claimSpot(drain: Drain, signal: AbortSignal): Promise<Ending | undefined> {
  const hasFailed = drain.state.failingSince !== undefined;
  const spot = await fromHook(drain, abortWithin(hasFailed ? 3 * CALL_MS : CALL_MS, signal)).catch((fault: unknown) =>
    fromTags(drain, fault, abortWithin(CALL_MS, signal)),
  );
  if (!spot) return { outcome: 'ignored', message: `Instance ${drain.instanceId} is in no group of ours.` };
  amendState(drain, { spot });
  Object.assign(drain, { group: spot.group, settings: spotSettings(spot) });
  return undefined;
}
