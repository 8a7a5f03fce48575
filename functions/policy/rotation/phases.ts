// The phases of one group's rotation. Their names are a stored format.
import type { ROTATION_TASKS } from '../../model/index.ts';
import type { Rotation, Work } from '../../state/rotation.ts';

type Phase = Work['phase'];

/** What a phase can come to. */
export type PhaseEvent = 'done' | 'warm-replaced' | 'nothing-left' | 'more-left' | 'setback' | 'stop';

/** By phase, the machine's task that runs it, and where each event leads. */
const PHASES: Record<Phase, { task: keyof typeof ROTATION_TASKS } & Partial<Record<PhaseEvent, Phase>>> = {
  // Wait for the group to be free, claim it, and see that the claim has held.
  queue: { task: 'queue', done: 'claimed' },
  claimed: { task: 'queue', done: 'choose', stop: 'restore' },
  // Soak, and choose a batch, unless it is time to pause. Warm instances go first, and then the pool has time to refill.
  choose: { task: 'choose', done: 'raise', 'warm-replaced': 'pool', 'nothing-left': 'restore', stop: 'restore' },
  pool: { task: 'choose', done: 'choose', stop: 'restore' },
  // Add capacity, wait until it works, and then drain and terminate the batch.
  raise: { task: 'surge', done: 'launch', stop: 'restore' },
  launch: { task: 'surge', done: 'drain', setback: 'raise', stop: 'restore' },
  drain: { task: 'retire', done: 'choose', setback: 'raise', stop: 'restore' },
  // Roll back, after a success as after a stop: undo our changes to Nodes, and then remove what capacity is still ours.
  restore: { task: 'heal', done: 'shed' },
  shed: { task: 'heal', 'more-left': 'choose' },
};

/** What a batch, or a rollback, begins with. */
export const NOTHING_MOVED = { moved: undefined, movedSince: undefined, wider: undefined, soak: undefined } as const;

/** What changes in a group's rotation with an event. One that the phase does not know changes nothing. */
export function afterEvent({ phase }: Pick<Work, 'phase'>, event: PhaseEvent, now: number): Partial<Work> {
  const next = PHASES[phase][event];
  const givenUp = next === 'restore' && { leaving: [], awaited: [], vetted: [], rounds: 0, ...NOTHING_MOVED };
  return next ? { ...givenUp, phase: next, phaseAt: now } : {};
}

/** Whether a group's rotation is putting things back. */
export const isRollingBack = ({ phase }: Pick<Work, 'phase'>): boolean => PHASES[phase].task === 'heal';

/** The machine's task for a rotation's next pass. */
export function taskOf({ order, groups, work }: Rotation): keyof typeof ROTATION_TASKS {
  if (!groups) return 'admit';
  return order.dryRun ? 'preview' : PHASES[work?.phase ?? 'queue'].task;
}

/** What a pass did or waits for, in a sentence, and how long until the next: so many seconds, or a poll. */
export type Progress = { message: string } & ({ waitSeconds: number } | { since: number; until: number });

/** Progress that the next pass can build on at once. */
export const goOn = (message: string): Progress => ({ message, waitSeconds: 1 });

/** A wait that is polled less often as it ages, and once more when its time is up. */
export function poll(what: string, since: number, until = Infinity): Progress {
  return { message: `Waiting for ${what}.`, since, until };
}

/** What a rotation that has claimed a group sees of its claim. `run` is its own execution, read where the group has no owner. */
interface Claim {
  readonly owner?: string;
  readonly execution: string;
  readonly predecessor?: string;
  readonly phase: Phase;
  readonly run?: { readonly endedAt?: number; readonly redriven?: boolean };
}

/**
 * Whose turn it is. Only an execution that has ended is taken over, so one that has run throughout and finds no owner has
 * had its tags erased, as Terraform does. Claiming the group afresh would forget the capacity that it has added.
 */
export function decideTurn({
  owner,
  execution,
  predecessor,
  phase,
  run,
}: Claim): 'ours' | 'inherited' | 'erased' | 'lost' {
  if (owner === execution) return 'ours';
  if (owner !== undefined) return owner === predecessor ? 'inherited' : 'lost';
  const hasRunThroughout = run !== undefined && run.endedAt === undefined && !run.redriven;
  return hasRunThroughout && phase !== 'claimed' ? 'erased' : 'lost';
}
