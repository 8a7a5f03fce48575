import type { FaultMode, FaultService } from '../faults.ts';
import type { World } from '../world.ts';
import type { Iam, Principal } from './iam.ts';
import { AwsError, type Operation, type Parameters, type Service } from './service.ts';

interface Dialect {
  /** Its name in faults and in the report. Only an operator calls CloudFormation, so no scenario breaks it. */
  readonly service: FaultService | 'cloudformation';
  /** The prefix of its actions in policies. */
  readonly prefix: string;
  readonly denied: string;
  readonly throttled: readonly [status: number, code: string];
}

const QUERY = { denied: 'AccessDenied', throttled: [400, 'Throttling'] } as const;
const DENIED = 'AccessDeniedException';

const DIALECTS = {
  autoscaling: { service: 'autoscaling', prefix: 'autoscaling', ...QUERY },
  cloudformation: { service: 'cloudformation', prefix: 'cloudformation', ...QUERY },
  ec2: { service: 'ec2', prefix: 'ec2', denied: 'UnauthorizedOperation', throttled: [503, 'RequestLimitExceeded'] },
  eks: { service: 'eks', prefix: 'eks', denied: DENIED, throttled: [429, 'ThrottlingException'] },
  elbClassic: { service: 'elb', prefix: 'elasticloadbalancing', ...QUERY },
  elbV2: { service: 'elb', prefix: 'elasticloadbalancing', ...QUERY },
  lambda: { service: 'lambda', prefix: 'lambda', denied: DENIED, throttled: [429, 'TooManyRequestsException'] },
  sns: { service: 'sns', prefix: 'sns', ...QUERY, denied: 'AuthorizationError' },
  states: { service: 'states', prefix: 'states', denied: DENIED, throttled: [400, 'ThrottlingException'] },
} as const satisfies Record<string, Dialect>;

/** The name of one of the stand-in's APIs. */
export type Api = keyof typeof DIALECTS;

function errorFor(fault: FaultMode, { denied, throttled }: Dialect, { roleArn }: Principal, right: string): AwsError {
  if (fault === 'throttle') return new AwsError(...throttled, 'Rate exceeded');
  if (fault !== 'forbidden') return new AwsError(500, 'InternalFailure', 'An internal error has occurred');
  return new AwsError(403, denied, `User: ${roleArn} is not authorized to perform: ${right} with an explicit deny`);
}

/** The one way into the stand-in's APIs, for handlers and SDK tasks alike. It records, breaks and authorizes calls. */
export class Gateway {
  readonly #world: World;
  readonly #iam: Iam;
  readonly #apis = new Map<Api, Service>();

  constructor(world: World, iam: Iam) {
    this.#world = world;
    this.#iam = iam;
  }

  serve(api: Api, service: Service): void {
    this.#apis.set(api, service);
  }

  /** Makes a call, and rejects with an AwsError where AWS would return one. `onWait` hears of a reply that is slow. */
  async call(
    principal: Principal,
    api: Api,
    action: string,
    parameters: Parameters,
    onWait?: () => void,
  ): Promise<object> {
    const { recorder, faults, triggers } = this.#world;
    const dialect: Dialect = DIALECTS[api];
    const operation = this.#operation(api, action);
    const { caller } = principal;
    const target = operation.target?.(parameters) || null;
    const record = recorder.request({ service: dialect.service, caller, operation: action, target, dryRun: false });
    const after = await triggers.before(record);
    const fault = faults.strike(record);
    const silence = (): Promise<never> => {
      onWait?.();
      return new Promise(() => {});
    };
    if (fault === 'hang') {
      await after();
      return silence();
    }
    // Lambda loses the replies of invocations itself, however they came.
    const lost = !fault && api !== 'lambda' && faults.losesReply(record);
    try {
      const right = `${dialect.prefix}:${action === 'Invoke' ? 'InvokeFunction' : action}`;
      if (fault) throw errorFor(fault, dialect, principal, right);
      for (const subject of [operation.subject?.(parameters) ?? { resource: '*' }].flat()) {
        const denial = this.#iam.denial(principal.roleArn, subject.right ?? right, subject);
        if (denial) throw new AwsError(403, dialect.denied, denial);
      }
      const pending = operation.run(parameters, caller);
      if (pending instanceof Promise) onWait?.();
      const result = await pending;
      record.status = 200;
      return result;
    } catch (error) {
      if (error instanceof AwsError) {
        record.status = error.status;
        recorder.sayOnce('AWS', `answers ${action} with ${error.code}`);
      } else this.#world.activity.fail(error);
      throw error;
    } finally {
      await after();
      if (lost) await silence();
    }
  }

  #operation(api: Api, action: string): Operation {
    const operation = this.#apis.get(api)?.[action];
    if (operation) return operation;
    const error = new Error(`The testbed does not simulate ${DIALECTS[api].prefix}:${action}`);
    this.#world.activity.fail(error);
    throw error;
  }
}
