// The names and the lives of the `rotate` machine's executions.
import { createHash } from 'node:crypto';
import { readExecution } from '../aws/step-functions.ts';
import { PASS_TIMEOUT_SECONDS } from '../contract.ts';

const LONGEST_NAME = 80;

/** How the names of the sweeper's rotations for drift begin. */
export const DRIFT_PREFIX = 'drift-';

/** Whether the sweeper started an execution for drift. */
export function isDrift(execution: string): boolean {
  return execution.startsWith(DRIFT_PREFIX);
}

/** How the names of the sweeper's executions that put a group back begin. */
export const HEAL_PREFIX = 'heal-';

/** Whether the sweeper started an execution to put a group back. */
export function isHeal(execution: string): boolean {
  return execution.startsWith(HEAL_PREFIX);
}

/** A short, stable stand-in for a value. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}

/** A valid name with as much of `readable` as fits before `unique`. */
export function executionName(readable: string, unique: string): string {
  return `${readable.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME - unique.length - 1)}-${unique}`;
}

/** Whether an execution runs, or has ended so lately that its last pass may: StopExecution does not end an invocation. */
export async function mayStillAct(machine: string, name: string, signal: AbortSignal): Promise<boolean> {
  const execution = await readExecution(machine, name, signal);
  if (!execution) return false;
  return execution.endedAt === undefined || Date.now() < execution.endedAt + PASS_TIMEOUT_SECONDS * 1000;
}
