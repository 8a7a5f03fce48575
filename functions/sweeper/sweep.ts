import { abortAt, type Invocation, managedGroups, measure } from '../runtime/index.ts';
import { adoptOrphans, eachOf } from './adopt.ts';
import { checkSetup } from './check-setup.ts';
import { rollBackRotations, rotateOnDrift } from './rotations.ts';

/** One sweep. Its parts are independent, and it counts as done only when they all are. */
export async function sweep(_event: object, { startedAt, endsAt }: Invocation): Promise<void> {
  const signal = abortAt(endsAt);
  const groups = await managedGroups(signal);
  await eachOf([adoptOrphans, checkSetup, rollBackRotations, rotateOnDrift], (part) => part(groups, startedAt, signal));
  measure('Sweeps');
}
