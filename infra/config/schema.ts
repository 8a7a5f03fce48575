// The rules for the config file and for the construct's props, which have the same keys.
import { Duration, Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { LONGEST_HOLD_SECONDS } from '../../functions/contract.ts';
import type { GroupOptions, NodeLifecycleProps } from '../props.ts';
import { DURATION_FORMS, parseSeconds } from './duration.ts';
import { parseInput } from './input-error.ts';

/** A `drain.timeout` that never comes before the deadline. */
export const UNLIMITED: Duration = Duration.days(36_500);

/** Below this, a cold start and the completion leave the pods no time. */
const SHORTEST_DEADLINE_SECONDS = 30;

/** A key with nothing after it, or whose block is all comments, is null in YAML. It counts as absent. */
function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

/** A duration in whole seconds. `read` gives those, or what is wrong with the value. */
function duration(
  read: (seconds: number | undefined, value: unknown) => number | string,
): z.ZodType<Duration | undefined> {
  return optional(
    z.unknown().transform((value, context) => {
      if (value instanceof Duration && value.isUnresolved()) {
        context.addIssue('must be known at synth, and is a token');
        return z.NEVER;
      }
      const seconds = value instanceof Duration ? value.toSeconds({ integral: false }) : parseSeconds(value);
      const result = read(seconds, value);
      if (typeof result === 'number') return Duration.seconds(Math.min(Math.ceil(result), UNLIMITED.toSeconds()));
      context.addIssue(`${value instanceof Duration ? `${seconds} seconds` : JSON.stringify(value)} ${result}`);
      return z.NEVER;
    }),
  );
}

const NOT_A_DURATION = `is not a duration. Write ${DURATION_FORMS}`;

const timeout = duration((seconds, value) => {
  if (/^(-1|unlimited)$/i.test(String(value instanceof Duration ? '' : value).trim())) return UNLIMITED.toSeconds();
  if (seconds === undefined) return `${NOT_A_DURATION}, or unlimited`;
  if (seconds > 0) return seconds;
  return (
    'is not allowed. To honour refusals until the deadline, write unlimited (NodeLifecycle.UNLIMITED in code). ' +
    'To override them soon, write a short time such as 30s'
  );
});

const maxHold = duration((seconds) => {
  if (seconds === undefined) return NOT_A_DURATION;
  return seconds > 0 ? seconds : 'is not allowed. Write a time above zero, such as 1h';
});

const deadline = duration((seconds) => {
  if (seconds === undefined) return NOT_A_DURATION;
  if (seconds >= SHORTEST_DEADLINE_SECONDS && seconds <= LONGEST_HOLD_SECONDS) return seconds;
  return `is out of range. Write from ${SHORTEST_DEADLINE_SECONDS}s to 48h, the longest that AWS holds an instance`;
});

const drain = z.strictObject({ timeout, maxHold, deadline }).superRefine(
  ({ timeout, deadline }, context) => {
    if (!(timeout instanceof Duration && deadline instanceof Duration)) return;
    if (timeout.toSeconds() === UNLIMITED.toSeconds() || timeout.toSeconds() <= deadline.toSeconds()) return;
    const message =
      `${timeout.toHumanString()} is longer than the deadline, ${deadline.toHumanString()}. ` +
      'Shorten it, write unlimited, or raise the deadline';
    context.addIssue({ code: 'custom', path: ['timeout'], message });
  },
  { when: ({ value }) => typeof value === 'object' && value !== null },
);

function name(pattern: RegExp, rule: string): z.ZodType<string> {
  return z
    .string({ error: ({ input }) => (typeof input === 'number' ? `${input} must be put in quotes` : undefined) })
    .refine((text) => Token.isUnresolved(text) || pattern.test(text), {
      error: ({ input }) => `${JSON.stringify(input)} is not ${rule}`,
    });
}

const clusterName = name(/^[0-9A-Za-z][\w-]{0,99}$/, "a cluster's name: up to 100 letters, digits, - and _");
// The name goes into IAM policies, where a wildcard or a policy variable would widen them.
const groupName = name(
  /^(?! )(?!.*\$\{)(?!.*[:*?])[ -~]{1,255}(?<! )$/,
  "a group's name: up to 255 ASCII characters, with no :, * or ? and no space at either end",
);

// A hook's logical id comes from the name, and a token's text changes from one synth to the next.
const literalGroupName = groupName.refine(
  (text) => !Token.isUnresolved(text),
  'must be a literal name. Pass any other group to addAutoScalingGroup',
);

const groupOptions = z.strictObject({ drain: optional(drain) });
const group = z.preprocess(
  (value) => (typeof value === 'object' ? value : { name: value }),
  z.strictObject({ name: literalGroupName, ...groupOptions.shape }),
);

const groups = z.array(group, 'must be a list, such as [workers, batch]').superRefine(
  (list, context) => {
    const names = list.map((entry) => entry?.name);
    names.forEach((name, index) => {
      if (name === undefined || names.indexOf(name) === index) return;
      context.addIssue({ code: 'custom', path: [index], message: `${name} is listed twice` });
    });
  },
  { when: ({ value }) => Array.isArray(value) },
);

const config = z.strictObject({
  clusterName,
  groups: optional(groups),
  drain: optional(drain),
  installRbac: optional(z.boolean('must be true or false')),
});

/** Checks a config file's contents, or a construct's props. `subject` names them in the message. */
export function parseConfig(input: unknown, subject: string): NodeLifecycleProps {
  return parseInput(config, input, subject);
}

/** Checks one group's options. */
export function parseGroupOptions(input: unknown, subject: string): GroupOptions {
  return parseInput(groupOptions, input, subject);
}
