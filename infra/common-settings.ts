// The settings that go on every resource of a kind: the tags, the permissions boundary and the logs' retention.
import { Aspects, CfnResource, type Duration, Stack, TagManager, Token, Tokenization } from 'aws-cdk-lib';
import { CfnLogGroup } from 'aws-cdk-lib/aws-logs';
import type { IConstruct } from 'constructs';
import type { CheckedProps } from './config/schema.ts';
import { UNLIMITED } from './config/values.ts';

/** Just above that of `Tags.of`, since the prop is the more specific. */
const TAG_PRIORITY = 101;
/** Upper figures for the template: the keys and indentation around a value, and what a token may become. */
const SYNTAX_BYTES = 80;
const TOKEN_BYTES = 400;

function bytesOf(text: string): number {
  return SYNTAX_BYTES + Buffer.byteLength(text) + TOKEN_BYTES * Tokenization.reverseString(text).tokens.length;
}

/** A token alone is taken for an ARN, as `managedPolicyArn` is. */
function boundaryArn(scope: IConstruct, policy: string): string {
  const isOneToken = Token.isUnresolved(policy) && Tokenization.reverseString(policy).length === 1;
  if (isOneToken || policy.startsWith('arn:')) return policy;
  const resourceName = policy.replace(/^\//, '');
  return Stack.of(scope).formatArn({ service: 'iam', region: '', resource: 'policy', resourceName });
}

function retain(logs: CfnLogGroup, time: Duration): void {
  logs.retentionInDays = time.toSeconds() === UNLIMITED.toSeconds() ? undefined : time.toDays();
}

/** Whether the resource took the tags. */
function tag(resource: CfnResource, tags: [string, string][]): boolean {
  const manager = TagManager.of(resource);
  for (const [key, value] of tags) manager?.setTag(key, value, TAG_PRIORITY);
  if (resource.cfnResourceType !== 'AWS::CloudWatch::Dashboard') return manager !== undefined;
  // Dashboards have had tags only since 2026, so an older CDK or cfn-lint does not know of them.
  resource.addMetadata('cfn-lint', { config: { ignore_checks: ['E3002'] } });
  const listed = tags.map(([Key, Value]) => ({ Key, Value }));
  if (!manager) resource.addPropertyOverride('Tags', listed);
  return true;
}

/** Applies them at synth, so that they reach what CDK or the construct adds late. */
export class CommonSettings {
  /** What they add to the template, at most, once they are applied. */
  bytes = 0;
  readonly #config: CheckedProps;

  /** Create it after the construct's own parts, and before the work that adds more at synth. */
  constructor(lifecycle: IConstruct, config: CheckedProps) {
    this.#config = config;
    const ours = lifecycle.node.children;
    let theirs: IConstruct[] = [];
    Aspects.of(lifecycle).add({
      visit: (node) => {
        // A user may take the construct for a scope.
        if (node === lifecycle) theirs = lifecycle.node.children.filter((child) => !ours.includes(child));
        if (CfnResource.isCfnResource(node) && !node.node.scopes.some((it) => theirs.includes(it))) this.#apply(node);
      },
    });
  }

  #apply(resource: CfnResource): void {
    const { permissionsBoundary, monitoring } = this.#config;
    const tags = Object.entries(this.#config.tags ?? {});
    if (tags.length > 0 && tag(resource, tags)) {
      this.bytes += tags.reduce((sum, pair) => sum + bytesOf(pair.join('')), SYNTAX_BYTES);
    }
    if (permissionsBoundary && resource.cfnResourceType === 'AWS::IAM::Role') {
      const arn = boundaryArn(resource, permissionsBoundary);
      // An override, as CDK makes for the boundary of a stack, which this one must replace.
      resource.addPropertyOverride('PermissionsBoundary', arn);
      this.bytes += bytesOf(arn);
    }
    if (monitoring?.logRetention && resource instanceof CfnLogGroup) retain(resource, monitoring.logRetention);
  }
}
