// The service integrations that a Task can name, each under its machine's role.
import { randomUUID } from 'node:crypto';
import type { World } from '../world.ts';
import type { Machine } from './execution.ts';
import { type Gateway, HANG } from './gateway.ts';
import type { Iam } from './iam.ts';
import type { Lambda } from './lambda.ts';
import { AwsError, type Parameters, taskError } from './service.ts';
import type { StepFunctions } from './step-functions.ts';

const LAMBDA_FAULTS = {
  error: ['Lambda.ServiceException', 'The service encountered an internal error'],
  throttle: ['Lambda.TooManyRequestsException', 'Rate Exceeded.'],
  forbidden: ['Lambda.AWSLambdaException', 'The role is not authorized to perform: lambda:InvokeFunction'],
} as const;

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

async function invoke({ world, iam, lambda }: TaskTargets, machine: Machine, input: Parameters): Promise<unknown> {
  const fault = world.faults.strike('lambda');
  if (fault) world.recorder.sayOnce('Lambda', `fails an invocation: ${fault}`);
  if (fault === 'hang') return hang();
  if (fault) throw taskError(LAMBDA_FAULTS[fault][0], LAMBDA_FAULTS[fault][1]);
  const resource = String(input.FunctionName);
  const denial = iam.denial(machine.roleArn, 'lambda:InvokeFunction', { resource });
  if (denial) throw taskError('Lambda.AWSLambdaException', denial);
  return { Payload: await lambda.invoke(resource, input.Payload, machine.name), StatusCode: 200 };
}

function startExecution({ iam, stepFunctions }: TaskTargets, machine: Machine, input: Parameters): unknown {
  const resource = String(input.StateMachineArn);
  const denial = iam.denial(machine.roleArn, 'states:StartExecution', { resource });
  if (denial) throw taskError('StepFunctions.AWSStepFunctionsException', denial);
  try {
    return stepFunctions.start(resource, String(input.Name ?? randomUUID()), JSON.stringify(input.Input ?? {}));
  } catch (error) {
    throw error instanceof AwsError ? taskError(`StepFunctions.${error.code}Exception`, error.message) : error;
  }
}

function callAutoScaling({ gateway }: TaskTargets, machine: Machine, api: string, input: Parameters): unknown {
  const action = api.replace(/^./, (first) => first.toUpperCase());
  try {
    const result = gateway.call({ roleArn: machine.roleArn, caller: machine.name }, 'autoscaling', action, input);
    return result === HANG ? hang() : result;
  } catch (error) {
    if (!(error instanceof AwsError)) throw error;
    // Errors that the SDK has no class for share one name, so only the Cause tells throttling from a closed action.
    const cause = `${error.message} (Service: AutoScaling, Status Code: ${error.status}, Request ID: ${randomUUID()})`;
    throw taskError('AutoScaling.AutoScalingException', cause);
  }
}

/** Carries out one Task. */
export async function runTask(
  targets: TaskTargets,
  machine: Machine,
  resource: string,
  input: Parameters,
): Promise<unknown> {
  const integration = resource.replace('arn:aws:states:::', '');
  if (integration === 'lambda:invoke') return invoke(targets, machine, input);
  if (integration === 'states:startExecution') return startExecution(targets, machine, input);
  const api = /^aws-sdk:autoscaling:(\w+)$/.exec(integration)?.[1];
  if (api) return callAutoScaling(targets, machine, api, input);
  // The machine could catch a thrown error, and go on as if AWS had failed.
  targets.world.activity.fail(new Error(`The testbed does not simulate the task ${resource}`));
  return hang();
}
