// The value of HOOKS_TAG, such as `prod proven 2027-01-05T10:00:00Z`. A stored format: add words at its end only.
import { formatTime, type Group, HOOKS_TAG } from '../model/index.ts';

/** What the tag says of its group. */
export interface HooksTag {
  /** The cluster whose stack looks after the group's hooks. IAM goes by this word. */
  readonly cluster: string;
  /** One of its instances has been seen as a Node of that cluster. */
  readonly proven: boolean;
  /** The digest of the settings that its hooks have, or since when they are being changed, in epoch milliseconds. */
  readonly hooks: string | number;
}

/** The tag's value. */
export function formatHooksTag({ cluster, proven, hooks }: HooksTag): string {
  return [cluster, proven ? 'proven' : 'unproven', typeof hooks === 'number' ? formatTime(hooks) : hooks].join(' ');
}

/** A group's tag, whichever cluster's it is. */
export function anyHooksTag({ tags }: Pick<Group, 'tags'>): HooksTag | undefined {
  const [cluster, proof, hooks] = tags[HOOKS_TAG]?.split(' ') ?? [];
  if (!cluster || !hooks) return undefined;
  return { cluster, proven: proof === 'proven', hooks: hooks.endsWith('Z') ? Date.parse(hooks) || 0 : hooks };
}

/** A group's tag, if it is this cluster's. */
export function hooksTagOf(group: Pick<Group, 'tags'>, clusterName: string): HooksTag | undefined {
  const tag = anyHooksTag(group);
  return tag?.cluster === clusterName ? tag : undefined;
}
