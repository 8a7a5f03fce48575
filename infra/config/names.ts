// The names and ids of things in AWS and Kubernetes.
import { Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { text } from './values.ts';

/** A cluster's name, or its ARN. */
export const clusterName: z.ZodType<string> = text(
  /^[0-9A-Za-z][\w-]{0,99}$/,
  "a cluster's name: up to 100 letters, digits, - and _",
  (typed) => typed.replace(/^arn:[\w-]+:eks:[\w-]+:\d{12}:cluster\//, ''),
);

/**
 * A group's name, or its ARN. The name goes into IAM policies, where a wildcard or a policy variable would widen them.
 * A hook's logical id comes from it too, and a token's text changes from one synth to the next.
 */
export const groupName: z.ZodType<string> = text(
  /^(?!.*\$\{)(?!.*[:*?])[ -~]{1,255}$/,
  "a group's name: up to 255 ASCII characters, with no :, * or ?",
  (typed) => typed.replace(/^arn:[\w-]+:autoscaling:[\w-]+:\d{12}:autoScalingGroup:[\w-]+:autoScalingGroupName\//, ''),
).refine((name) => !Token.isUnresolved(name), 'must be a literal name. Pass any other group to addAutoScalingGroup');

const LABEL_NAME = String.raw`[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?`;
const KEY = new RegExp(`^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?${LABEL_NAME}$`);

/** A taint's key, alone or as kubectl writes a taint. */
export const taintKey: z.ZodType<string> = text(KEY, "a taint's key, such as example.com/starting", (typed) =>
  typed.replace(/(=[\w.-]*)?(:(NoSchedule|PreferNoSchedule|NoExecute))?$/, ''),
);

// YAML reads `true` as a boolean, which has one spelling as a label. A number has several, such as 1.3 and 1.30.
const labelValue = z.preprocess(
  (input) => (typeof input === 'boolean' ? String(input) : input),
  text(new RegExp(`^(${LABEL_NAME})?$`), "a label's value: up to 63 letters, digits, -, _ and ."),
);

/** Labels and their values. */
export const labels: z.ZodType<Record<string, string>> = z.record(z.string().regex(KEY), labelValue, {
  error: ({ code }) =>
    code === 'invalid_key'
      ? "is not a label's key, such as example.com/ready"
      : 'must be labels with their values, such as { example.com/ready: "true" }',
});

/** A Lambda function's ARN, with a version or an alias or without. */
export const functionArn: z.ZodType<string> = text(
  /^arn:[\w-]+:lambda:[\w-]+:\d{12}:function:[\w-]+(:[\w$-]+)?$/,
  "a function's ARN, such as arn:aws:lambda:us-east-1:111122223333:function:check",
);

/** A standard SNS topic's ARN. */
export const topicArn: z.ZodType<string> = text(
  /^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w-]+$/,
  "a standard topic's ARN, such as arn:aws:sns:us-east-1:111122223333:alerts",
);

/** A managed policy's name, with its path or without, or its ARN. */
export const policy: z.ZodType<string> = text(
  /^(arn:[\w-]+:iam::(\d{12}|aws):policy\/|(?!arn:)\/?)([!-.0-~][!-~]{0,509}\/)?[\w+=,.@-]{1,128}$/,
  "a managed policy's name or ARN, such as boundary, team/boundary or arn:aws:iam::111122223333:policy/boundary",
);

/** The address of a page, to which a heading's anchor is added. An alarm's description has room for this much. */
export const pageUrl: z.ZodType<string> = text(
  /^https?:\/\/[\w.~:/?@!&()*+,;=%-]{1,500}$/,
  "a page's address with no # part, such as https://wiki.example.com/runbook",
);

/** The id of a VPC, a subnet or a security group. */
export function ec2Id(prefix: string): z.ZodType<string> {
  return text(new RegExp(`^${prefix}-[0-9a-z]+$`), `an id such as ${prefix}-0123456789abcdef0`);
}
