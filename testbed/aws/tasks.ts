// The service integrations that a Task can name, each under its machine's role.
import { randomUUID } from 'node:crypto';
import type { FaultMode } from '../faults.ts';
import type { World } from '../world.ts';
import { executionArn, type Machine } from './execution.ts';
import type { Api, Gateway } from './gateway.ts';
import type { Iam } from './iam.ts';
import type { Lambda } from './lambda.ts';
import { AwsError, type Parameters, taskError } from './service.ts';
import type { StepFunctions } from './step-functions.ts';

const LAMBDA_FAULTS: Partial<Record<FaultMode, [name: string, cause: string]>> = {
  error: ['Lambda.ServiceException', 'The service encountered an internal error'],
  throttle: ['Lambda.TooManyRequestsException', 'Rate Exceeded.'],
  forbidden: ['Lambda.AWSLambdaException', 'The role is not authorized to perform: lambda:InvokeFunction'],
};

/** What tasks call. */
export interface TaskTargets {
  readonly world: World;
  readonly iam: Iam;
  readonly gateway: Gateway;
  readonly lambda: Lambda;
  readonly stepFunctions: StepFunctions;
}

/** Only the task's own timeout ends this. */
const hang = (): Promise<never> => new Promise(() => {});

async function invoke(
  { world, iam, lambda }: TaskTargets,
  machine: Machine,
  input: Parameters,
  execution: string,
): Promise<unknown> {
  const fault = world.faults.strike({ service: 'lambda', operation: 'Invoke', caller: machine.name });
  if (fault) world.recorder.sayOnce('Lambda', `fails an invocation: ${fault}`);
  if (fault === 'hang') return hang();
  const failure = fault && LAMBDA_FAULTS[fault];
  if (failure) throw taskError(...failure);
  const resource = String(input.FunctionName);
  const denial = iam.denial(machine.roleArn, 'lambda:InvokeFunction', { resource });
  if (denial) throw taskError('Lambda.AWSLambdaException', denial);
  const build = lambda.buildOf(resource);
  const handover = build && world.recorder.handovers.note(machine.name, execution, build, input.Payload);
  if (handover) world.recorder.say('Lambda', `hands ${machine.name} over from ${handover.from} to ${handover.to}`);
  return { Payload: await lambda.invoke(resource, input.Payload, machine.name), StatusCode: 200 };
}

function startExecution({ iam, stepFunctions }: TaskTargets, machine: Machine, input: Parameters): unknown {
  const resource = String(input.StateMachineArn);
  const denial = iam.denial(machine.roleArn, 'states:StartExecution', { resource });
  if (denial) throw taskError('StepFunctions.AWSStepFunctionsException', denial);
  try {
    const text = typeof input.Input === 'string' ? input.Input : JSON.stringify(input.Input ?? {});
    const { machine: started, record } = stepFunctions.start(resource, String(input.Name ?? randomUUID()), text);
    return { ExecutionArn: executionArn(started, record.name), StartDate: record.startedAt };
  } catch (error) {
    throw error instanceof AwsError ? taskError(`StepFunctions.${error.code}Exception`, error.message) : error;
  }
}

async function callApi(
  { gateway }: TaskTargets,
  machine: Machine,
  [api, errorPrefix]: readonly [Api, string],
  call: string,
  input: Parameters,
): Promise<unknown> {
  const action = call.replace(/^./, (first) => first.toUpperCase());
  try {
    const result = await gateway.call({ roleArn: machine.roleArn, caller: machine.name }, api, action, input);
    return JSON.parse(JSON.stringify(result));
  } catch (error) {
    if (!(error instanceof AwsError)) throw error;
    // Errors that the SDK has no class for share one name, so only the Cause tells throttling from a closed action.
    const cause = `${error.message} (Service: ${errorPrefix}, Status Code: ${error.status}, Request ID: ${randomUUID()})`;
    throw taskError(`${errorPrefix}.${errorPrefix}Exception`, cause);
  }
}

/** Carries out one Task. */
export async function runTask(
  targets: TaskTargets,
  machine: Machine,
  resource: string,
  input: Parameters,
  execution: string,
): Promise<unknown> {
  const integration = resource.replace('arn:aws:states:::', '');
  if (integration === 'lambda:invoke') return invoke(targets, machine, input, execution);
  if (integration === 'states:startExecution') return startExecution(targets, machine, input);
  if (/^(aws-sdk:)?sns:publish$/.test(integration)) return callApi(targets, machine, ['sns', 'Sns'], 'publish', input);
  const call = /^aws-sdk:autoscaling:(\w+)$/.exec(integration)?.[1];
  if (call) return callApi(targets, machine, ['autoscaling', 'AutoScaling'], call, input);
  // The machine could catch a thrown error, and go on as if AWS had failed.
  targets.world.activity.fail(new Error(`The testbed does not simulate the task ${resource}`));
  return hang();
}
