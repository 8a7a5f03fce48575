// What an execution is doing, or how it ended, from the last events of its history. No other call shows a running state.
import type { HistoryEvent } from '@aws-sdk/client-sfn';
import * as z from 'zod/mini';
import { parseJson } from '../../functions/state/fields.ts';
import { type Rotation, rotationSchema } from '../../functions/state/rotation.ts';

const text = z.optional(z.string());
const count = z.optional(z.number());
const lines = z.optional(z.array(z.string()));
const facts = { node: text, replaced: count, remaining: count, notes: lines, left: lines };
const report = z.looseObject({ outcome: z.string(), message: z.string(), ...facts });
const state = z.looseObject({ report, next: z.optional(z.looseObject({ step: text, successor: text })) });

/** A machine's state, of this release or another. */
export type MachineState = z.infer<typeof state>;

/** The present of one execution. */
export interface Progress {
  /** As Step Functions has it: RUNNING, SUCCEEDED, FAILED, ABORTED or TIMED_OUT. */
  readonly status: string;
  /** The latest state that has a report. A rotation has none until its first pass has ended. */
  readonly state?: MachineState;
  /** Only once it has ended. */
  readonly outcome?: string;
  readonly message: string;
}

const ENDS: Readonly<Record<string, string>> = {
  ExecutionSucceeded: 'SUCCEEDED',
  ExecutionFailed: 'FAILED',
  ExecutionAborted: 'ABORTED',
  ExecutionTimedOut: 'TIMED_OUT',
};

/** The state that an event carries, if it does. */
export function stateIn(event: HistoryEvent): MachineState | undefined {
  const { stateExitedEventDetails: exited, stateEnteredEventDetails: entered } = event;
  return parseJson(state, exited?.output ?? entered?.input ?? event.executionStartedEventDetails?.input);
}

/** The rotation that a state holds, if it does. */
export const rotationIn = (state?: MachineState): Rotation | undefined =>
  state?.memory ? rotationSchema.safeParse(state.memory).data : undefined;

/** Reads events, which come newest first. */
export function progressIn(events: readonly HistoryEvent[]): Progress {
  const [last] = events;
  const status = ENDS[last?.type ?? ''] ?? 'RUNNING';
  const at = events.findIndex(stateIn);
  const state = events[at] && stateIn(events[at]);
  const said = state?.report.message;
  if (status === 'RUNNING') {
    const since = at < 0 ? events : events.slice(0, at);
    const failure = since.map((it) => it.taskFailedEventDetails ?? it.taskTimedOutEventDetails).find(Boolean);
    const failing = failure ? ` Its task has failed with ${failure.error}, and is tried again.` : '';
    return { status, state, message: `${said ?? 'It has just started.'}${failing}` };
  }
  if (status === 'SUCCEEDED') return { status, state, outcome: state?.report.outcome, message: said ?? '' };
  const { error, cause } = last?.executionFailedEventDetails ?? last?.executionTimedOutEventDetails ?? {};
  if (status !== 'ABORTED') return { status, state, outcome: error ?? 'failed', message: cause ?? said ?? '' };
  const message = `Someone stopped the execution, and the sweeper takes over what it left.${said ? ` Until then: ${said}` : ''}`;
  return { status, state, outcome: 'aborted', message };
}
