import { putHooksTags } from '../aws/hook-writes.ts';
import { formatHooksTag, type HooksTag } from '../state/hooks-tag.ts';
import type { Run } from './retire.ts';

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
