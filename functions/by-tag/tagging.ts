// Puts our tag on groups and their instances, and takes it off.
import { deleteInstanceTags, putHooksTags, putInstanceTags } from '../aws/hook-writes.ts';
import { deleteTags } from '../aws/index.ts';
import { type Group, HOOKS_TAG, isDeparting } from '../model/index.ts';
import type { Candidate } from '../policy/by-tag/visits.ts';
import { warnOf } from '../runtime/index.ts';
import { formatHooksTag, type HooksTag } from '../state/hooks-tag.ts';
import { pacedMembersOf, type Run } from './run.ts';

/** Auto Scaling takes 25 tags in a call. */
export const TAGS_PER_CALL = 20;

/** Tags many groups in few calls. Resolves with the faults by group: one that has no room holds up no other. */
export async function writeTags(tags: readonly [string, HooksTag][], run: Run): Promise<Map<string, unknown>> {
  const faults = new Map<string, unknown>();
  const write = async (part: readonly [string, HooksTag][]): Promise<void> => {
    const values = part.map(([name, tag]): [string, string] => [name, formatHooksTag(tag)]);
    try {
      await run.paced(() => putHooksTags(values, run.signal));
    } catch (fault) {
      if (part.length > 1 && !run.signal.aborted) for (const one of part) await write([one]);
      else for (const [name] of part) faults.set(name, fault);
    }
  };
  for (let from = 0; from < tags.length; from += TAGS_PER_CALL) await write(tags.slice(from, from + TAGS_PER_CALL));
  return faults;
}

/** The tag that a group is to have. */
export function tagFor({ tag, ownership }: Candidate, hooks: HooksTag['hooks'], { clusterName }: Run): HooksTag {
  return { cluster: clusterName, proven: Boolean(tag?.proven) || ownership?.is === 'proven', hooks };
}

async function stayingIn(group: Group, run: Run): Promise<string[]> {
  const members = await pacedMembersOf(group, run);
  return members.filter((member) => !isDeparting(member)).map(({ id }) => id);
}

/** Only new instances get a group's tags. A rotation may terminate a warm one only by them, and Spot falls back on them. */
export async function tagInstances(group: Group, tag: HooksTag, run: Run): Promise<void> {
  if (!tag.proven && !group.hasWarmPool) return;
  const tagging = putInstanceTags(await stayingIn(group, run), formatHooksTag(tag), run.signal);
  await tagging.catch((error: unknown) => warnOf(`Could not tag the instances of group ${group.name}`, error));
}

/** Takes our tag, and any others, off a group, and then off its instances. */
export async function untag(group: Group, run: Run, others: readonly string[] = []): Promise<void> {
  await run.paced(() => deleteTags(group.name, [HOOKS_TAG, ...others], run.signal));
  const untagging = deleteInstanceTags(await stayingIn(group, run), run.signal);
  await untagging.catch((error: unknown) => warnOf(`Could not untag the instances of group ${group.name}`, error));
}
