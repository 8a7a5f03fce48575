// Whether a rotation that has claimed its group still holds it.
import { putTag, readExecution } from '../aws/index.ts';
import { type Group, ROTATION_TAGS } from '../model/index.ts';
import { decideTurn, type Identity } from '../policy/rotation/index.ts';
import type { Rotation, Work } from '../state/rotation.ts';
import { addNote } from './group-pass.ts';

type Holder = Identity & { readonly rotation: Rotation };

/** Resolves with the group, if the turn is ours. Tags that another tool has erased are put back from the state. */
export async function keepTurn(
  group: Group,
  work: Work,
  holder: Holder,
  signal: AbortSignal,
): Promise<Group | undefined> {
  const { rotation, execution, machine } = holder;
  const owner = group.tags[ROTATION_TAGS.owner];
  const run = owner === undefined ? await readExecution(machine, execution, signal) : undefined;
  const turn = decideTurn({ owner, execution, predecessor: rotation.predecessor, phase: work.phase, run });
  if (turn === 'lost') return undefined;
  if (turn !== 'ours') await putTag(group.name, ROTATION_TAGS.owner, execution, signal);
  if (turn !== 'erased') return group;
  // The surge record and the end of the grace periods are written again in the course of the pass.
  work.graceEndsAt = undefined;
  // In the last phase it may have been our own deletion, whose reply was lost.
  if (work.phase !== 'shed')
    addNote(rotation, `Something erased the rotation's tags from group ${group.name}, and they were put back.`);
  return { ...group, tags: { ...group.tags, [ROTATION_TAGS.owner]: execution } };
}
