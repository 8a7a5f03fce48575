import type { RunOptions } from 'aws-local-stepfunctions';
import type { ExecutionRecord } from '../report/report.ts';
import type { World } from '../world.ts';
import { History } from './history.ts';
import { ExecutionError, type StateMachine } from './interpreter.ts';
import { taskError } from './service.ts';

/** The most that a state's input or output may hold. */
export const PAYLOAD_LIMIT_BYTES = 256 * 1024;
const HISTORY_LIMIT = 25_000;
const TOO_LARGE = 'States.DataLimitExceeded';

/** A state, as far as the testbed reads it. */
interface State {
  readonly Type: string;
  readonly Resource?: string;
  readonly Retry?: readonly { readonly ErrorEquals: string[] }[];
  readonly Catch?: readonly { readonly ErrorEquals: string[] }[];
}

/** A deployed state machine. */
export interface Machine {
  /** What the report calls it. */
  readonly name: string;
  readonly arn: string;
  readonly roleArn: string;
  readonly states: Readonly<Record<string, State>>;
  readonly interpreter: StateMachine;
}

/** The ARN of a machine's execution. */
export function executionArn(machine: Machine, name: string): string {
  return `${machine.arn.replace(':stateMachine:', ':execution:')}:${name}`;
}

/** Carries out one Task, for the execution of that name. */
export type RunTask = (
  machine: Machine,
  resource: string,
  input: Record<string, unknown>,
  execution: string,
) => Promise<unknown>;

/** What an execution needs of the service. */
export interface ExecutionHost {
  readonly world: World;
  readonly runTask: RunTask;
  onEnd(execution: Execution): void;
}

type Run = ReturnType<StateMachine['run']>;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');
const isTooLarge = (value: unknown): boolean => bytesOf(value) > PAYLOAD_LIMIT_BYTES;

/** The interpreter lets `States.ALL` match this error. In AWS only its own name does. */
function tooLargeIn({ Retry = [], Catch = [] }: State): Error {
  const names = ({ ErrorEquals }: { ErrorEquals: string[] }): boolean => ErrorEquals.includes(TOO_LARGE);
  const error = taskError(TOO_LARGE, 'The task returned a result that is over the size limit');
  return Object.assign(error, { isRetryable: Retry.some(names), isCatchable: Catch.some(names) });
}

/** One run of the interpreter, with the limits and the bookkeeping that AWS has and it lacks. */
export class Execution {
  readonly record: ExecutionRecord;
  readonly machine: Machine;
  readonly input: string;
  readonly history: History;
  readonly #world: World;
  readonly #onEnd: ExecutionHost['onEnd'];
  readonly #run: Run;
  #abandoned = false;

  constructor({ world, runTask, onEnd }: ExecutionHost, machine: Machine, name: string, input: string) {
    this.#world = world;
    this.#onEnd = onEnd;
    this.machine = machine;
    this.input = input;
    this.history = new History(input);
    this.record = {
      machine: machine.name,
      name,
      status: 'RUNNING',
      startedAt: Date.now(),
      endedAt: null,
      transitions: 0,
      historyEvents: 2,
      stateBytes: 0,
      output: null,
      error: null,
      cause: null,
    };
    world.recorder.executions.push(this.record);
    world.recorder.say('Step Functions', `starts ${machine.name} as ${name}`);

    const handlerFor = (state: State) => async (taskInput: unknown) => {
      // After an abort the interpreter would make all of a Retry's remaining attempts at once.
      if (!this.running) return null;
      const result = await runTask(machine, state.Resource ?? '', taskInput as Record<string, unknown>, name);
      if (isTooLarge(result)) throw tooLargeIn(state);
      return result;
    };
    const handlers = Object.entries(machine.states).map(([stateName, state]) => [stateName, handlerFor(state)]);
    const context = {
      Execution: { Name: name, Id: executionArn(machine, name) },
      StateMachine: { Id: machine.arn },
      State: {
        get EnteredTime(): string {
          return new Date().toISOString();
        },
      },
    };
    const options: RunOptions = { overrides: { taskResourceLocalHandlers: Object.fromEntries(handlers) }, context };
    this.#run = machine.interpreter.run(JSON.parse(input), options);
    this.#follow().catch((error: unknown) => world.activity.fail(error));
  }

  get running(): boolean {
    return this.record.status === 'RUNNING' && !this.#abandoned;
  }

  /** StopExecution. No Catch runs, and an invocation that is under way goes on. */
  stop(): void {
    this.#end({ status: 'ABORTED' });
    this.#run.abort();
  }

  /** Stops the interpreter at the end of a run, and leaves the record as it is. */
  abandon(): void {
    this.#abandoned = true;
    this.#run.abort();
  }

  async #follow(): Promise<void> {
    const ending = this.#run.result.then(
      (output) => ({ status: 'SUCCEEDED' as const, output }),
      (error: Error) => {
        if (error.name === 'ExecutionTimeoutError') return { status: 'TIMED_OUT' as const, error: 'States.Timeout' };
        const { name, message } = error instanceof ExecutionError ? (error.cause as Error) : error;
        return { status: 'FAILED' as const, error: name, cause: message };
      },
    );
    for await (const event of this.#run.eventLogs) {
      if (this.running) this.history.note(event);
      // The interpreter keeps no history, so these are the counts that AWS is reported to have.
      if (event.type === 'StateEntered') this.#count(event.state.type === 'Task' ? 5 : 2);
      if (event.type === 'StateRetried') this.#count(3);
      if (event.type === 'StateExited') this.#onOutput(event.state.output);
    }
    this.#end(await ending);
  }

  #count(historyEvents: number): void {
    if (!this.running) return;
    this.record.transitions++;
    this.record.historyEvents += historyEvents;
    if (this.record.historyEvents < HISTORY_LIMIT) return;
    this.#fail('States.Runtime', `The execution reached the maximum number of history events (${HISTORY_LIMIT}).`);
  }

  #onOutput(output: unknown): void {
    this.record.stateBytes = Math.max(this.record.stateBytes, bytesOf(output));
    if (isTooLarge(output)) this.#fail(TOO_LARGE, "A state's output is over the size limit");
    // For the timeline alone. The report takes nothing from what the product says about itself.
    const message = (output as { report?: { message?: unknown } } | null)?.report?.message;
    if (typeof message === 'string') this.#world.recorder.sayOnce(this.record.machine, message);
  }

  #fail(error: string, cause: string): void {
    this.#end({ status: 'FAILED', error, cause });
    this.#run.abort();
  }

  #end(ending: Partial<ExecutionRecord>): void {
    if (!this.running) return;
    const { machine, status, error } = Object.assign(this.record, ending, { endedAt: Date.now() });
    this.history.end(this.record);
    this.#world.activity.touch();
    this.#world.recorder.say('Step Functions', `${machine} has ended: ${status}${error ? ` (${error})` : ''}`);
    this.#onEnd(this);
  }
}
