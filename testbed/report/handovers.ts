import type { HandoverRecord } from './report.ts';

/** What the report calls the build that is no release. */
export const WORKING_TREE = 'working tree';

/** Notices when an execution invokes another build's code than it did the time before. */
export class Handovers {
  readonly records: HandoverRecord[] = [];
  /** By machine and execution. */
  readonly #lastBuild = new Map<string, string>();

  /** Call it at each invocation. Gives the record, if this one is a handover. */
  note(machine: string, execution: string, build: string, input: unknown): HandoverRecord | undefined {
    const key = `${machine}:${execution}`;
    const from = this.#lastBuild.get(key) ?? build;
    this.#lastBuild.set(key, build);
    if (from === build) return undefined;
    const record = { at: Date.now(), machine, execution, from, to: build, input: structuredClone(input) };
    this.records.push(record);
    return record;
  }
}
