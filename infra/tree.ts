// Questions about the app that surrounds the construct.
import {
  Aspects,
  CfnResource,
  DefaultTokenResolver,
  type IPostProcessor,
  type IResolvable,
  type IResolveContext,
  Reference,
  Stack,
  Stage,
  StringConcat,
  Tokenization,
} from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';

/** Runs some work once, at synth, when the user's code has added all that it will. */
export function atSynth(scope: IConstruct, work: () => void): void {
  let done = false;
  Aspects.of(scope).add({
    visit(node) {
      if (node !== scope || done) return;
      done = true;
      work();
    },
  });
}

class ReferenceCollector extends DefaultTokenResolver {
  readonly targets = new Set<IConstruct>();

  override resolveToken(token: IResolvable, context: IResolveContext, postProcessor: IPostProcessor): unknown {
    if (Reference.isReference(token)) this.targets.add(token.target);
    return super.resolveToken(token, context, postProcessor);
  }
}

/** The resources and parameters to which a value refers, when it is used in `scope`. */
export function referencesIn(scope: IConstruct, value: unknown): IConstruct[] {
  const resolver = new ReferenceCollector(new StringConcat());
  Tokenization.resolve(value, { scope, resolver, preparing: true });
  return [...resolver.targets];
}

/** Whether two constructs may deploy to one account and region. A stack that names neither may go anywhere. */
export function mayShareEnvironment(one: IConstruct, other: IConstruct): boolean {
  return (['account', 'region'] as const).every((key) => {
    const [a, b] = [Stack.of(one)[key], Stack.of(other)[key]];
    return a === b || [a, b].some((value) => Tokenization.reverseString(value).tokens.length > 0);
  });
}

/** The resources of some CloudFormation types that are deployed together with `scope`, in any stack. */
export function resourcesAround<T extends CfnResource>(scope: IConstruct, ...types: string[]): T[] {
  const stage = Stage.of(scope);
  return (stage ?? scope.node.root).node
    .findAll()
    .filter((node): node is T => CfnResource.isCfnResource(node) && types.includes(node.cfnResourceType))
    .filter((resource) => Stage.of(resource) === stage && mayShareEnvironment(resource, scope));
}

/**
 * What `addPropertyOverride` has set for a property. This reads a private member, because CfnResource can only write
 * overrides: its getters and `inspect` leave them out, and the method that renders them is internal.
 */
export function overrideOf(resource: CfnResource, property: string): unknown {
  const { rawOverrides } = resource as unknown as { rawOverrides?: { Properties?: Record<string, unknown> } };
  return rawOverrides?.Properties?.[property];
}
