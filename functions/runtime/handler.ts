import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import middy, { type MiddyfiedHandler } from '@middy/core';
import { logger, metrics } from './telemetry.ts';

/** Requests are aborted this long before the function's timeout, so that the pass still returns what it did. */
export const RETURN_MS = 3_000;

/** One invocation of a function: when it began and when its requests must be over, in epoch milliseconds. */
export type Invocation = { readonly startedAt: number; readonly endsAt: number };
/** What Lambda calls. */
export type Handler<In, Out> = MiddyfiedHandler<In, Out | undefined>;
type Task<In, Out> = (input: In, invocation: Invocation) => Promise<Out>;

/** Powertools' own middleware logs a warning for each invocation that has nothing to publish. */
function publishMetrics(): void {
  if (metrics.hasStoredMetrics()) metrics.publishStoredMetrics();
}

/** A handler with logging and metrics around it. */
export function handlerOf<In extends object, Out>(work: Task<In, Out>): Handler<In, Out> {
  return middy<In, Out | undefined>()
    .use(injectLambdaContext(logger, { resetKeys: true }))
    .use({ after: publishMetrics, onError: publishMetrics })
    .handler(async (input, context) => {
      const startedAt = Date.now();
      const endsAt = startedAt + context.getRemainingTimeInMillis() - RETURN_MS;
      return 'keepActive' in input ? undefined : work(input, { startedAt, endsAt });
    });
}

/** A signal that aborts at a time. */
export function abortAt(time: number): AbortSignal {
  const ms = Math.ceil(time - Date.now());
  return ms > 0 ? AbortSignal.timeout(ms) : AbortSignal.abort();
}

/** A signal that aborts with another, or after a while. */
export function abortWithin(ms: number, signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(ms)]);
}
