// What a rotation has overridden, as far as only its Nodes know: after a pass that was lost, or an execution that was stopped.
import { ANNOTATIONS, type Node, noted, ROTATION_KEYS } from '../../model/index.ts';
import { parseOverride } from '../../state/override.ts';
import type { Rotation } from '../../state/rotation.ts';

type Account = Pick<Rotation, 'overrides' | 'overrodeAt'>;

/** A rotation's account, with more lines, and with a time up to which it knows the Nodes' records. */
export function withOverridden(account: Account, lines: readonly string[], at: number | undefined): Account {
  const overrides = noted(account.overrides ?? [], lines, { most: 4, length: 600 });
  const overrodeAt = Math.max(account.overrodeAt ?? 0, at ?? 0) || undefined;
  return { overrides: overrides.length > 0 ? overrides : undefined, overrodeAt };
}

/** The same, with what the Nodes of a group's rotation have recorded since that time. */
export function withRecorded(account: Account, nodes: readonly Node[], group: string): Account {
  const records = nodes
    .filter(({ annotations }) => annotations[ROTATION_KEYS.group] === group)
    .flatMap(({ annotations }) => parseOverride(annotations[ANNOTATIONS.overrode]) ?? [])
    .filter(({ by, at }) => by === 'rotation' && Date.parse(at) > (account.overrodeAt ?? 0));
  const lines = records.flatMap(({ earlier, what }) => (earlier ? [earlier.what, what] : what));
  return withOverridden(account, lines, Math.max(0, ...records.map(({ at }) => Date.parse(at))));
}
