import { z } from 'zod';
import { parseInput } from '../../infra/config/input-error.ts';
import { durationMs, durationOrNeverMs } from './duration.ts';

const annotations = z.strictObject({
  'testbed/startup': durationOrNeverMs.default(1000),
  'testbed/shutdown': durationOrNeverMs.default(1000),
  'testbed/exit-at': durationMs.optional(),
});

/** How a simulated pod behaves. Infinity means never. */
export interface Behaviour {
  readonly startupMs: number;
  readonly shutdownMs: number;
  /** From time zero. */
  readonly exitAtMs?: number;
}

/** Reads the `testbed/` annotations, and refuses one that is unknown or has a bad value. */
export function readBehaviour(all: object | undefined, subject: string): Behaviour {
  const ours = Object.fromEntries(Object.entries(all ?? {}).filter(([key]) => key.startsWith('testbed/')));
  const read = parseInput(annotations, ours, `the annotations of ${subject}`);
  return {
    startupMs: read['testbed/startup'],
    shutdownMs: read['testbed/shutdown'],
    exitAtMs: read['testbed/exit-at'],
  };
}
