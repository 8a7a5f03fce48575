import { z } from 'zod';
import { parseInput } from '../../infra/config/input-error.ts';
import { durationMs, durationOrNeverMs } from './duration.ts';

const annotations = z.strictObject({
  'testbed/startup': durationOrNeverMs.default(1000),
  'testbed/later-startup': durationOrNeverMs.optional(),
  'testbed/later-unready-after': durationOrNeverMs.default(Number.POSITIVE_INFINITY),
  'testbed/shutdown': durationOrNeverMs.default(1000),
  'testbed/exit-at': durationMs.optional(),
});

const attachmentAnnotations = z.strictObject({ 'testbed/detach': durationOrNeverMs.default(1000) });

function readOurs<T>(schema: z.ZodType<T>, all: object | undefined, subject: string): T {
  const ours = Object.fromEntries(Object.entries(all ?? {}).filter(([key]) => key.startsWith('testbed/')));
  return parseInput(schema, ours, `the annotations of ${subject}`);
}

/** How long a VolumeAttachment, or that of a claim, outlasts its last pod. Infinity means for ever. */
export function readDetachMs(all: object | undefined, subject: string): number {
  return readOurs(attachmentAnnotations, all, subject)['testbed/detach'];
}

/** How a simulated pod behaves. Infinity means never. */
export interface Behaviour {
  readonly startupMs: number;
  /** For a pod that starts after time zero. */
  readonly laterStartupMs: number;
  /** How long such a pod stays Ready. */
  readonly laterReadyForMs: number;
  readonly shutdownMs: number;
  /** From time zero. */
  readonly exitAtMs?: number;
}

/** Reads the `testbed/` annotations, and refuses one that is unknown or has a bad value. */
export function readBehaviour(all: object | undefined, subject: string): Behaviour {
  const read = readOurs(annotations, all, subject);
  return {
    startupMs: read['testbed/startup'],
    laterStartupMs: read['testbed/later-startup'] ?? read['testbed/startup'],
    laterReadyForMs: read['testbed/later-unready-after'],
    shutdownMs: read['testbed/shutdown'],
    exitAtMs: read['testbed/exit-at'],
  };
}
