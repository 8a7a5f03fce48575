import type { World } from '../world.ts';
import type { Iam, Principal } from './iam.ts';
import { AwsError, type Parameters, type Service } from './service.ts';

const DENIED: Record<string, string> = { ec2: 'UnauthorizedOperation', eks: 'AccessDeniedException' };

/** The answer to a call that has been made to hang. */
export const HANG = Symbol('hang');

/** The one way into the stand-in's APIs, for handlers and SDK tasks alike. It records, breaks and authorizes calls. */
export class Gateway {
  readonly #world: World;
  readonly #iam: Iam;
  readonly #services: Readonly<Record<string, Service>>;

  constructor(world: World, iam: Iam, services: Record<string, Service>) {
    this.#world = world;
    this.#iam = iam;
    this.#services = services;
  }

  /** Makes a call, and throws an AwsError where AWS would return one. */
  call(principal: Principal, service: string, action: string, parameters: Parameters): object | typeof HANG {
    const { recorder, faults, activity } = this.#world;
    const operation = this.#services[service]?.[action];
    if (!operation) {
      const error = new Error(`The testbed does not simulate ${service}:${action}`);
      activity.fail(error);
      throw error;
    }
    const target = operation.target?.(parameters) ?? null;
    const record = recorder.request({ service, caller: principal.caller, operation: action, target });
    const fault = faults.strike(service);
    if (fault === 'hang') return HANG;
    try {
      if (fault === 'error') throw new AwsError(500, 'InternalFailure', 'An internal error has occurred');
      if (fault === 'throttle') throw new AwsError(400, 'Throttling', 'Rate exceeded');
      const denial =
        fault === 'forbidden'
          ? `User: ${principal.roleArn} is not authorized to perform: ${service}:${action} with an explicit deny`
          : this.#iam.denial(
              principal.roleArn,
              `${service}:${action}`,
              operation.subject?.(parameters) ?? { resource: '*' },
            );
      if (denial) throw new AwsError(403, DENIED[service] ?? 'AccessDenied', denial);
      const result = operation.run(parameters);
      record.status = 200;
      return result;
    } catch (error) {
      if (error instanceof AwsError) {
        record.status = error.status;
        recorder.sayOnce('AWS', `answers ${action} with ${error.code}`);
      }
      throw error;
    }
  }
}
