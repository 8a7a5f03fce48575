// An operator's way into the stand-in's account while a run lasts.
import { randomUUID } from 'node:crypto';
import type { World } from '../world.ts';
import { ACCOUNT, REGION } from './account.ts';
import type { Cloud } from './cloud.ts';

/** The account, as an operator has it. Their calls are reported, and can be broken, under the caller `operator`. */
export interface AccountAccess {
  readonly cloud: Cloud;
  readonly world: World;
  /** The environment of a program whose role may take these actions. */
  logIn(actions: string[]): Record<string, string>;
  /** Lets the clock jump for this long. */
  pass(ms: number): Promise<void>;
}

/** Does an operator's work at real speed, since a program outside the testbed cannot say when it is idle. */
export async function visitAccount(
  world: World,
  cloud: Cloud,
  work: (account: AccountAccess) => Promise<unknown>,
): Promise<void> {
  let release = world.activity.begin();

  function logIn(Action: string[]): Record<string, string> {
    const role = `arn:aws:iam::${ACCOUNT}:role/operator-${randomUUID()}`;
    cloud.iam.putRole(role, { Statement: [] });
    cloud.iam.putPolicy(role, [role], { Statement: [{ Effect: 'Allow', Action, Resource: '*' }] });
    const session = Object.assign(cloud.iam.openSession(role), { caller: 'operator' });
    return {
      AWS_ACCESS_KEY_ID: session.accessKeyId,
      AWS_SECRET_ACCESS_KEY: session.secretAccessKey,
      AWS_SESSION_TOKEN: session.sessionToken,
      AWS_REGION: REGION,
      AWS_ENDPOINT_URL: cloud.endpointUrl,
      AWS_EC2_METADATA_DISABLED: 'true',
    };
  }

  async function pass(ms: number): Promise<void> {
    release();
    await new Promise((resolve) => setTimeout(resolve, ms));
    release = world.activity.begin();
  }

  await work({ cloud, world, logIn, pass }).finally(() => release());
}
