import { EventEmitter } from 'node:events';
import type { World } from '../world.ts';
import { type BusEvent, serviceEvent } from './event.ts';
import {
  Execution,
  type ExecutionHost,
  executionArn,
  type Machine,
  PAYLOAD_LIMIT_BYTES,
  type RunTask,
} from './execution.ts';
import { StateMachine } from './interpreter.ts';
import { AwsError } from './service.ts';

const NAME = /^[^\s\p{Cc}<>{}[\]?*"#%\\^|~`$&,;:/]{1,80}$/u;

/** By definition. An interpreter keeps no state, and making one validates the definition, which is slow. */
const interpreters = new Map<string, StateMachine>();

/** An execution as its events and the API give it. Its dates are epoch milliseconds. */
export function describeExecution({ machine, record, input }: Execution) {
  const { name, status, startedAt, endedAt, output, error, cause } = record;
  return {
    executionArn: executionArn(machine, name),
    stateMachineArn: machine.arn,
    name,
    status,
    startDate: startedAt,
    stopDate: endedAt,
    input,
    output: status === 'SUCCEEDED' ? JSON.stringify(output) : null,
    error,
    cause,
  };
}

function requireJson(input: string): void {
  try {
    JSON.parse(input);
  } catch (error) {
    throw new AwsError(400, 'InvalidExecutionInput', `Invalid State Machine Execution Input: ${error}`);
  }
}

/** Standard state machines, run by an interpreter that is not ours, under the service's rules for names. */
export class StepFunctions extends EventEmitter<{ event: [event: BusEvent] }> implements Disposable {
  /** By ARN, oldest first. */
  readonly executions: Map<string, Execution> = new Map();
  readonly #host: ExecutionHost;
  readonly #machines = new Map<string, Machine>();

  constructor(world: World, runTask: RunTask) {
    super();
    this.#host = { world, runTask, onEnd: (execution) => this.#announce(execution) };
  }

  get running(): Execution[] {
    return [...this.executions.values()].filter((execution) => execution.running);
  }

  has(machineArn: string): boolean {
    return this.#machines.has(machineArn);
  }

  /** The machine that the report knows by this name. */
  named(name: string): Machine | undefined {
    return [...this.#machines.values()].find((machine) => machine.name === name);
  }

  /** Creates or updates a machine, whose name in the report is the first word of its definition's Comment. */
  putMachine(arn: string, roleArn: string, definitionString: string): void {
    const definition = JSON.parse(definitionString);
    const states: Machine['states'] = definition.States;
    // A task inside one would get no override, and the interpreter would send it to the real Lambda.
    const nesting = Object.values(states).find(({ Type }) => Type === 'Map' || Type === 'Parallel');
    if (nesting) throw new Error(`The testbed does not run ${nesting.Type} states`);
    const name = /^\w+/.exec(definition.Comment ?? '')?.[0] ?? arn;
    const interpreter = interpreters.get(definitionString) ?? new StateMachine(definition);
    interpreters.set(definitionString, interpreter);
    this.#machines.set(arn, { name, arn, roleArn, states, interpreter });
  }

  deleteMachine(arn: string): void {
    this.#machines.delete(arn);
    for (const execution of this.running) if (execution.machine.arn === arn) execution.stop();
  }

  /** The machine with this ARN. Throws the API's error if there is none. */
  machine(arn: string): Machine {
    const machine = this.#machines.get(arn);
    if (!machine) throw new AwsError(400, 'StateMachineDoesNotExist', `State Machine Does Not Exist: '${arn}'`);
    return machine;
  }

  /** StartExecution. */
  start(machineArn: string, name: string, input: string): Execution {
    const machine = this.machine(machineArn);
    if (!NAME.test(name)) throw new AwsError(400, 'InvalidName', `Invalid Name: '${name}'`);
    if (Buffer.byteLength(input) > PAYLOAD_LIMIT_BYTES) throw new AwsError(400, 'Validation', 'The input is too large');
    requireJson(input);

    const arn = executionArn(machine, name);
    const existing = this.executions.get(arn);
    if (existing?.running && existing.input === input) return existing;
    if (existing) throw new AwsError(400, 'ExecutionAlreadyExists', `Execution Already Exists: '${arn}'`);
    const execution = new Execution(this.#host, machine, name, input);
    this.executions.set(arn, execution);
    this.#announce(execution);
    return execution;
  }

  [Symbol.dispose](): void {
    for (const execution of this.executions.values()) execution.abandon();
  }

  #announce(execution: Execution): void {
    const detail = describeExecution(execution);
    this.emit(
      'event',
      serviceEvent('aws.states', 'Step Functions Execution Status Change', detail.executionArn, detail),
    );
  }
}
