// The timeline and the summary, as a terminal shows them.
import type { TimelineEntry } from './recorder.ts';
import type { OutageRecord, Report, WarningRecord } from './report.ts';

/** A span of time, such as 7.2s, 15m00s or 11h00m03s. */
export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${Number.isInteger(seconds) ? seconds : seconds.toFixed(1)}s`;
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (value: number): string => String(value).padStart(2, '0');
  return `${hours > 0 ? `${hours}h${pad(minutes)}` : minutes}m${pad(whole % 60)}s`;
}

/** Text from a scenario or the cluster, with nothing that a terminal would act on. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]+/gu, ' ');
}

export function formatEntry({ seconds, who, text }: TimelineEntry): string {
  const time = seconds < 60 ? `${seconds.toFixed(1)}s` : formatSeconds(seconds);
  return `${time.padStart(10)}  ${who.padEnd(14)}  ${plain(text)}`;
}

export function formatWarning({ subject, message }: WarningRecord): string {
  return `Warning: ${subject}: ${message}`;
}

function tally(values: string[]): string {
  const groups = Map.groupBy(values, (value) => value);
  return [...groups].map(([value, { length }]) => `${length} ${value}`).join(', ') || 'none';
}

const CLOSERS = { product: 'by the product', timeout: 'by the timeout', other: 'by something else' };
const SIGNALS = { eviction: 'evicted', delete: 'deleted', other: 'stopped by something else' };

function describeOutage({ namespace, owner, replicas, from, to }: OutageRecord): string {
  const span = to === null ? 'to the end' : `for ${formatSeconds(to - from)}`;
  return `${owner} in ${namespace} had 0 of ${replicas} pods serving, from ${formatSeconds(from)} ${span}`;
}

export function formatSummary({ actions, executions, pods, outages, requests, usage, warnings }: Report): string {
  const rows = [
    ...actions.map(({ instance, transition, openedAt, closedAt, result, closedBy, heartbeats }) => {
      const end =
        closedAt === null
          ? 'still open'
          : `${result} ${CLOSERS[closedBy ?? 'other']} after ${formatSeconds(closedAt - openedAt)}`;
      return ['action', `${transition} ${instance}: ${end}; heartbeats: ${heartbeats.length}`];
    }),
    [
      'executions',
      tally(executions.map(({ machine, status, error }) => `${machine} ${status}${error ? ` (${error})` : ''}`)),
    ],
    ['pods signalled', tally(pods.flatMap(({ signalledBy }) => (signalledBy ? [SIGNALS[signalledBy]] : [])))],
    ['pods ended', tally(pods.flatMap(({ ended }) => ended ?? []))],
    ...(outages.length > 0 ? outages.map((outage) => ['outage', describeOutage(outage)]) : [['outages', 'none']]),
    ['requests', tally(requests.map(({ service }) => `to ${service}`))],
    [
      'cost',
      `$${usage.dollars.toFixed(5)}: ${usage.transitions} state transitions, ${usage.lambdaRequests} invocations, ` +
        `${usage.lambdaGbSeconds.toFixed(1)} GB-seconds`,
    ],
    ...(warnings.length > 0
      ? [['warnings', `${warnings.length} above: the cluster is not all that the manifests ask for`]]
      : []),
  ];
  return ['Summary', ...rows.map(([label = '', text = '']) => `  ${label.padEnd(16)}${plain(text)}`)].join('\n');
}
