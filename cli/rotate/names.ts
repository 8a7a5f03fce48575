// The names of the executions that the command starts.
import { randomBytes } from 'node:crypto';
import { formatTime } from '../../functions/model/index.ts';
import { digest } from '../../functions/state/execution-names.ts';

/** How a dry run's name begins, so that `status` can pass over it unread. */
export const DRY_RUN_PREFIX = 'plan-';

/** How the name of each rotation with this input begins, and that of an execution which carries one on. */
export const prefixFor = (input: object): string => `cli-${digest(input)}-`;

/** A name that has not been used. */
export const newName = (prefix: string, now: number): string =>
  `${prefix}${formatTime(now).replace(/[-:]/g, '')}-${randomBytes(3).toString('hex')}`;
