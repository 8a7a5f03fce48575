import { putTag } from '../aws/index.ts';
import { type Group, ROTATION_TAGS, type Template } from '../model/index.ts';
import { attemptToRecord, fingerprintOf } from '../policy/rotation/index.ts';
import { rotationSettings } from '../runtime/index.ts';
import type { Rotation } from '../state/rotation.ts';

/** Tells the sweeper, before a rotation sets out, not to try this template again. A success or a pause takes the tag away. */
export async function recordAttempt(
  group: Group,
  template: Template,
  { startedAt }: Rotation,
  signal: AbortSignal,
): Promise<void> {
  const value = attemptToRecord(group, fingerprintOf(template), rotationSettings(group), startedAt);
  if (value) await putTag(group.name, ROTATION_TAGS.tried, value, signal);
}
