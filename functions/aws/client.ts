import { isThrottlingError } from '@smithy/service-error-classification';

/** Settings for every AWS client. Short timeouts, because a call that hangs must not use up a whole pass. */
export const CLIENT_CONFIG = {
  requestHandler: { connectionTimeout: 2000, requestTimeout: 4000, throwOnRequestTimeout: true },
} as const;

/** Whether AWS refused a call for its rate. Auto Scaling documents a name for that which the SDK does not know. */
export function isThrottled(error: unknown): boolean {
  return error instanceof Error && (isThrottlingError(error as never) || error.name === 'RateExceeded');
}

/** For `catch`: the errors with these names mean that there is no such thing, and any other is thrown. */
export function unless(...names: string[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Error && names.includes(error.name)) return undefined;
    throw error;
  };
}
