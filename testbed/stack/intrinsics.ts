import { ACCOUNT, arn, REGION } from '../aws/account.ts';

/** The name and the id of a run's one stack. */
export const STACK_NAME = 'testbed';
export const STACK_ID: string = arn('cloudformation', `stack/${STACK_NAME}/6f1c2b50-8a47-4c1e-9d35-0a1b2c3d4e5f`);

const PSEUDO_PARAMETERS: Record<string, string> = {
  'AWS::AccountId': ACCOUNT,
  'AWS::Region': REGION,
  'AWS::Partition': 'aws',
  'AWS::StackId': STACK_ID,
  'AWS::StackName': STACK_NAME,
  'AWS::URLSuffix': 'amazonaws.com',
};

/** A template's value with its intrinsic functions worked out. `lookUp` gives a resource's Ref, or an attribute. */
export function resolveIntrinsics(value: unknown, lookUp: (logicalId: string, attribute: string) => string): unknown {
  const resolve = (inner: unknown): unknown => resolveIntrinsics(inner, lookUp);
  const named = (name: string, attribute = 'Ref'): string => PSEUDO_PARAMETERS[name] ?? lookUp(name, attribute);
  if (Array.isArray(value)) return value.map(resolve);
  if (typeof value !== 'object' || value === null) return value;

  const entries = Object.entries(value);
  const [name = '', argument] = entries.length === 1 ? (entries[0] ?? []) : [];
  if (name === 'Ref') return named(argument);
  if (name === 'Fn::GetAtt') return named(argument[0], argument[1]);
  if (name === 'Fn::Join') return (resolve(argument[1]) as unknown[]).join(argument[0]);
  if (name === 'Fn::Split') return String(resolve(argument[1])).split(argument[0]);
  if (name === 'Fn::Select') return (resolve(argument[1]) as unknown[])[Number(argument[0])];
  if (name === 'Fn::Sub' && typeof argument === 'string') {
    return argument.replace(/\$\{([\w:]+)(?:\.(\w+))?\}/g, (_match, id, attribute) => named(id, attribute));
  }
  if (name.startsWith('Fn::')) throw new Error(`The testbed cannot resolve ${name}`);
  return Object.fromEntries(entries.map(([key, inner]) => [key, resolve(inner)]));
}
