import { Duration } from 'aws-cdk-lib';
import {
  Choice,
  Condition,
  Errors,
  Fail,
  type IChainable,
  type IStateMachine,
  JitterType,
  JsonPath,
  Succeed,
  TaskInput,
  Timeout,
} from 'aws-cdk-lib/aws-stepfunctions';
import { StepFunctionsStartExecution } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import { seedState, type Transition } from '../functions/contract.ts';
import { catchAll } from './catch.ts';
import { hasString } from './lifecycle-call.ts';

const ALREADY_STARTED = 'StepFunctions.ExecutionAlreadyExistsException';
const TOKEN = '$.detail.LifecycleActionToken';
const COMMUNICATION = '$.detail.communicationId';
/** AWS refuses a machine that has a name with a hyphen after a dot in an intrinsic function. */
const SPOT_INSTANCE = "$.detail['instance-id']";

/** The `detail-type` of each event that we answer. */
export const EVENT_TYPES = {
  terminate: 'EC2 Instance-terminate Lifecycle Action',
  launch: 'EC2 Instance-launch Lifecycle Action',
  spot: 'EC2 Spot Instance Interruption Warning',
  health: 'AWS Health Event',
} as const;

/** What `intake` starts. */
export interface IntakeTargets {
  readonly drain: IStateMachine;
  readonly launch: IStateMachine;
  readonly interruption: IStateMachine;
  /** Only with `interruptions.scheduledMaintenance`. */
  readonly rotate?: IStateMachine;
  /** How long each hook's machine keeps trying when Lambda fails from the start. */
  readonly outageSeconds: Record<Transition, number>;
}

const isA = (type: string): Condition => Condition.stringEquals("$['detail-type']", type);
const joined = (...paths: string[]): string =>
  JsonPath.format('{}-{}', ...paths.map((path) => JsonPath.stringAt(path)));

/**
 * The `intake` machine. A rule cannot name an execution, so this does: the name lets an operator search by instance,
 * and makes a second delivery of an event start nothing.
 */
export function intakeDefinition(scope: Construct, targets: IntakeTargets): IChainable {
  const duplicate = new Succeed(scope, 'Started already');
  const failed = new Fail(scope, 'Could not start', {
    error: 'failed',
    cause: "The execution could not be started. This state's input has the last error.",
  });
  const start = (id: string, stateMachine: IStateMachine, name: string, input: object): IChainable => {
    const task = new StepFunctionsStartExecution(scope, id, {
      stateMachine,
      name,
      input: TaskInput.fromObject({ ...input, execution: name, event: JsonPath.entirePayload }),
      taskTimeout: Timeout.duration(Duration.seconds(15)),
    });
    task.addRetry({ errors: [ALREADY_STARTED], maxAttempts: 0 });
    // With jitter, 60 attempts last about as long as the hook's heartbeat timeout.
    task.addRetry({
      errors: [Errors.ALL],
      interval: Duration.seconds(1),
      maxDelay: Duration.seconds(60),
      maxAttempts: 60,
      jitterStrategy: JitterType.FULL,
    });
    task.addCatch(duplicate, { errors: [ALREADY_STARTED], resultPath: JsonPath.DISCARD });
    catchAll(task, failed);
    return task;
  };

  const route = new Choice(scope, 'Which event?');
  for (const [transition, machine] of [
    ['terminate', 'drain'],
    ['launch', 'launch'],
  ] as const) {
    const seed = seedState(transition, targets.outageSeconds[transition]);
    const startAs = (id: string, unique: string): IChainable =>
      start(id, targets[machine], joined('$.detail.EC2InstanceId', unique), seed);
    route.when(Condition.and(isA(EVENT_TYPES[transition]), hasString(TOKEN)), startAs(`Start ${machine}`, TOKEN));
    route.when(isA(EVENT_TYPES[transition]), startAs(`Start ${machine} by event id`, '$.id'));
  }
  if (targets.rotate) {
    const name = JsonPath.format('health-{}', JsonPath.stringAt(COMMUNICATION));
    route.when(
      Condition.and(isA(EVENT_TYPES.health), hasString(COMMUNICATION)),
      start('Start rotate', targets.rotate, name, {}),
    );
  }
  const spotName = joined(SPOT_INSTANCE, '$.id');
  return route
    .when(isA(EVENT_TYPES.spot), start('Start interruption', targets.interruption, spotName, seedState('terminate', 0)))
    .otherwise(new Succeed(scope, 'Not for us'));
}
