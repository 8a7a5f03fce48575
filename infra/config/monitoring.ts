// The rules for the `monitoring` block.
import type { Duration } from 'aws-cdk-lib';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { z } from 'zod';
import type { MonitoringOptions } from '../props.ts';
import { block, boolean, duration, optional, UNLIMITED } from './values.ts';

const DAY_SECONDS = 86_400;
const OFFERED_DAYS = Object.values(RetentionDays)
  .filter((days): days is number => typeof days === 'number' && days !== RetentionDays.INFINITE)
  .sort((a, b) => a - b);
const MOST_DAYS = Math.max(...OFFERED_DAYS);

/** CloudWatch Logs counts leap days from the second year on: its two years are 731 days, and its five 1,827. */
function secondsInYears(written: string): number | undefined {
  const years = Number(/^(\d+) ?(y|yrs?|years?)$/.exec(written)?.[1]);
  if (!years) return undefined;
  return DAY_SECONDS * (years === 1 ? 365 : Math.ceil(years * 365.25));
}

function nearestTo(days: number): string {
  const below = OFFERED_DAYS.findLast((offered) => offered <= days);
  if (below === days) return `${days}d`;
  const above = OFFERED_DAYS.find((offered) => offered > days);
  return [below && `${below}d`, above ? `${above}d` : 'unlimited'].filter(Boolean).join(' or ');
}

function readRetention(given: number | undefined, written: string): number | string {
  if (written === 'unlimited' || written === '-1' || given === UNLIMITED.toSeconds()) return UNLIMITED.toSeconds();
  const seconds = given ?? secondsInYears(written);
  if (seconds === undefined) return 'is not a duration. Write days such as 30d, years such as 1y, or unlimited';
  if (seconds <= 0) return 'is not allowed. The shortest is 1d. To keep logs for ever, write unlimited';
  if (OFFERED_DAYS.includes(seconds / DAY_SECONDS)) return seconds;
  if (Number(written) <= MOST_DAYS) {
    return `would mean seconds. For days write ${nearestTo(seconds)} (a Duration in code)`;
  }
  return `is not a time that CloudWatch Logs offers. The nearest is ${nearestTo(seconds / DAY_SECONDS)}`;
}

const logRetention: z.ZodType<Duration> = duration(
  readRetention,
  { minimum: DAY_SECONDS, multipleOf: DAY_SECONDS },
  { type: 'string', pattern: '^([1235-9]|10)y$' },
  { enum: ['unlimited', -1] },
);

/** The `monitoring` block. */
export const monitoring: z.ZodType<MonitoringOptions> = block({
  alarms: optional(boolean, 'Create the alarms. Default: true'),
  dashboard: optional(boolean, 'Create the dashboard. With both off, no standing metric is published. Default: true'),
  logRetention: optional(
    logRetention,
    'A time that CloudWatch Logs offers, such as 30d, 1y or unlimited. Default: 90d',
  ),
});
