// The machine's input, from the flags.
import { readRotation } from '../../functions/state/rotation-input.ts';
import { InputError } from '../../infra/config/input-error.ts';
import type { RotateOptions } from '../commands/rotate.ts';

/** Only the keys that were given, since an earlier release's machine refuses those that it does not know. */
export type Input = Readonly<Record<string, string | number | string[]>>;

/** Checks each flag with the machine's own reader. */
export function inputOf(options: RotateOptions, now: number): Input {
  const { groups, select, instances, nodes, selector, batch, soak, until } = options;
  const size = batch && /^[1-9]\d{0,8}$/.test(batch) ? Number(batch) : batch;
  const all = Object.entries({ groups, select, instances, nodes, selector, batch: size, soak, until });
  const given = all.flatMap(([key, value]) => (value === undefined ? [] : [[key, value] as const]));
  const problems = given.flatMap(([key, value]) => {
    const read = readRotation({ [key]: value }, 'check', '', now);
    if (typeof read === 'string') return `--${read.replace(/ or \{.*?\}/, '')}`;
    return (read.order.until ?? Infinity) <= now ? `--until must be in the future, and is "${until}".` : [];
  });
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return Object.fromEntries(given);
}
