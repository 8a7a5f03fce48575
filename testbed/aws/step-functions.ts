import { StateMachine } from 'aws-local-stepfunctions';
import type { World } from '../world.ts';
import { Execution, executionArn, type Machine, PAYLOAD_LIMIT_BYTES, type RunTask } from './execution.ts';
import { AwsError } from './service.ts';

const NAME = /^[^\s\p{Cc}<>{}[\]?*"#%\\^|~`$&,;:/]{1,80}$/u;

/** Standard state machines, run by an interpreter that is not ours, under the service's rules for names. */
export class StepFunctions implements Disposable {
  readonly #world: World;
  readonly #runTask: RunTask;
  readonly #machines = new Map<string, Machine>();
  readonly #executions = new Map<string, Execution>();

  constructor(world: World, runTask: RunTask) {
    this.#world = world;
    this.#runTask = runTask;
  }

  get running(): boolean {
    return [...this.#executions.values()].some((execution) => execution.running);
  }

  /** The report knows a machine by the first word of its definition's Comment. */
  createMachine(arn: string, roleArn: string, definitionString: string): void {
    const definition = JSON.parse(definitionString);
    const states: Machine['states'] = definition.States;
    // A task inside one would get no override, and the interpreter would send it to the real Lambda.
    const nesting = Object.values(states).find(({ Type }) => Type === 'Map' || Type === 'Parallel');
    if (nesting) throw new Error(`The testbed does not run ${nesting.Type} states`);
    const name = /^\w+/.exec(definition.Comment ?? '')?.[0] ?? arn;
    this.#machines.set(arn, { name, arn, roleArn, states, interpreter: new StateMachine(definition) });
  }

  /** StartExecution. */
  start(machineArn: string, name: string, input: string): { ExecutionArn: string; StartDate: number } {
    const machine = this.#machines.get(machineArn);
    if (!machine) throw new AwsError(400, 'StateMachineDoesNotExist', `State Machine Does Not Exist: '${machineArn}'`);
    if (!NAME.test(name)) throw new AwsError(400, 'InvalidName', `Invalid Name: '${name}'`);
    if (Buffer.byteLength(input) > PAYLOAD_LIMIT_BYTES) throw new AwsError(400, 'Validation', 'The input is too large');

    const ExecutionArn = executionArn(machine, name);
    const existing = this.#executions.get(ExecutionArn);
    if (existing && !(existing.running && existing.input === input)) {
      throw new AwsError(400, 'ExecutionAlreadyExists', `Execution Already Exists: '${ExecutionArn}'`);
    }
    const execution = existing ?? new Execution(this.#world, machine, name, input, this.#runTask);
    this.#executions.set(ExecutionArn, execution);
    return { ExecutionArn, StartDate: execution.record.startedAt };
  }

  [Symbol.dispose](): void {
    for (const execution of this.#executions.values()) execution.abandon();
  }
}
