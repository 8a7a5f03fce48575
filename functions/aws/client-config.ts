/** Settings for every AWS client. Short timeouts, because a call that hangs must not use up a whole pass. */
export const CLIENT_CONFIG = {
  requestHandler: { connectionTimeout: 2000, requestTimeout: 4000, throwOnRequestTimeout: true },
} as const;
