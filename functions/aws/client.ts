import { StandardRetryStrategy } from '@smithy/core/retry';
import { isThrottlingError } from '@smithy/service-error-classification';

/** Settings for every AWS client. Short timeouts, because a call that hangs must not use up a whole pass. */
export const CLIENT_CONFIG = {
  requestHandler: { connectionTimeout: 2000, requestTimeout: 4000, throwOnRequestTimeout: true },
} as const;

/** The SDK's retries, less those of a throttled call: from hundreds of functions, they only keep the limit used up. */
export class UnlessThrottled extends StandardRetryStrategy {
  override refreshRetryTokenForRetry(...args: Parameters<Refresh>): ReturnType<Refresh> {
    if (args[1].errorType === 'THROTTLING') return Promise.reject(new Error('It was throttled'));
    return super.refreshRetryTokenForRetry(...args);
  }
}

type Refresh = StandardRetryStrategy['refreshRetryTokenForRetry'];

/** Whether AWS refused a call for its rate. Auto Scaling documents a name for that which the SDK does not know. */
export function isThrottled(error: unknown): boolean {
  return error instanceof Error && (isThrottlingError(error as never) || error.name === 'RateExceeded');
}

/** For `catch`: an error whose name or message matches means that there is no such thing, and any other is thrown. */
export function unless(pattern: RegExp, field: 'name' | 'message' = 'name'): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Error && pattern.test(error[field])) return undefined;
    throw error;
  };
}

/** Asks about a list in parts, one after another, as far as one call can take it. */
export async function inParts<T>(all: string[], size: number, ask: (part: string[]) => Promise<T[]>): Promise<T[]> {
  const found: T[] = [];
  for (let from = 0; from < all.length; from += size) found.push(...(await ask(all.slice(from, from + size))));
  return found;
}
