import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import { describeError, ENV, METRIC_NAMESPACE, type MetricName, SERVICE_NAME } from '../model/index.ts';

/** The functions' structured log. */
export const logger: Logger = new Logger({ serviceName: SERVICE_NAME });

/** The functions' metrics, which reach CloudWatch through the log. */
export const metrics: Metrics = new Metrics({
  namespace: METRIC_NAMESPACE,
  serviceName: SERVICE_NAME,
  defaultDimensions: { cluster: process.env[ENV.clusterName] ?? 'unknown' },
});

/** Logs a fault that the work can do without. */
export function warnOf(message: string, error: unknown): undefined {
  logger.warn(message, { reason: describeError(error) });
}

/** What says only that all is well. CloudWatch charges for each hour in which a metric has a value, even zero. */
function isStanding(name: MetricName, value: number): boolean {
  return name === 'Sweeps' || value === 0;
}

/** Records one value. It is published when the invocation ends. */
export function measure(name: MetricName, value = 1): void {
  if (process.env[ENV.quiet] && isStanding(name, value)) return;
  metrics.addMetric(name, name.endsWith('Seconds') ? 'Seconds' : 'Count', value);
}
