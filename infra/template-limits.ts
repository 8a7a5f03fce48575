// CloudFormation's limits on a template. CDK reports too many resources with a stack trace, and only warns of the size.
import { CfnResource, STACK_RESOURCE_LIMIT_CONTEXT, Stack } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import type { CommonSettings } from './common-settings.ts';
import { InputError } from './config/input-error.ts';
import type { Group, GroupProps } from './group.ts';
import { hookMetadata } from './settings.ts';

const MOST_RESOURCES = 500;
const MOST_BYTES = 1_000_000;
// Upper figures, which a test holds against real templates: CDK has no public way to render one before it writes it.
const FIXED_BYTES = 210_000;
/** A group's hooks less their metadata, and its lines in the policies. */
const GROUP_BYTES = 3_500;
const POOL_BYTES = 700;
/** How often a group's name, and the construct's path, recur in ids and properties. */
const MENTIONS = 25;

function resourcesProblem(stack: Stack): string | undefined {
  const most = Number(stack.node.tryGetContext(STACK_RESOURCE_LIMIT_CONTEXT) ?? MOST_RESOURCES);
  const { length } = stack.node.findAll().filter((it) => CfnResource.isCfnResource(it) && Stack.of(it) === stack);
  // As in CDK, zero switches the limit off.
  if (most === 0 || length <= most) return undefined;
  return (
    `would have ${length} resources, and CloudFormation allows ${most}, so manage fewer groups: ` +
    'an existing one takes two resources, and its warm pool a third'
  );
}

function bytesOf({ key, settings, warmPool }: GroupProps, path: string): number {
  const metadata = JSON.stringify(hookMetadata(settings));
  return GROUP_BYTES + (warmPool ? POOL_BYTES : 0) + MENTIONS * (key.length + path.length) + 2 * metadata.length;
}

function sizeProblem(
  lifecycle: IConstruct,
  groups: readonly Group[],
  common: CommonSettings,
  moreBytes: number,
): string | undefined {
  const stack = Stack.of(lifecycle);
  const path = lifecycle.node.path.slice(stack.node.path.length);
  const bytes = groups
    .filter(({ props: { resource } }) => !resource || Stack.of(resource) === stack)
    .reduce((sum, { props }) => sum + bytesOf(props, path), FIXED_BYTES + common.bytes + moreBytes);
  if (bytes <= MOST_BYTES) return undefined;
  return (
    `could take ${Math.ceil(bytes / 1000)} KB, and CloudFormation allows a template 1 MB, so manage fewer ` +
    'groups or shorten startupTaints and requiredLabels, which every hook carries' +
    (common.bytes > 0
      ? `, or shorten tags and permissionsBoundary, which take ${Math.ceil(common.bytes / 1000)} KB`
      : '')
  );
}

/** Refuses, at synth, a stack that CloudFormation would not take. */
export function requireRoomInTemplate(
  lifecycle: IConstruct,
  groups: readonly Group[],
  common: CommonSettings,
  moreBytes = 0,
): void {
  const stack = Stack.of(lifecycle);
  // A validation runs after CDK has added its own resource. It throws, as CDK would wrap what it returns.
  lifecycle.node.addValidation({
    validate(): string[] {
      const problem = resourcesProblem(stack) ?? sizeProblem(lifecycle, groups, common, moreBytes);
      if (problem) throw new InputError(`With ${groups.length} groups, the stack ${stack.node.path} ${problem}.`);
      return [];
    },
  });
}
