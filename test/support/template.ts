import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { NodeLifecycle } from '../../infra/index.ts';
import { resolveIntrinsics } from '../../testbed/stack/intrinsics.ts';

/** The template of a stack with one NodeLifecycle. `more` adds to it before synthesis. */
export function templateOf(props, more) {
  const stack = new Stack(new App(), 'Test');
  const lifecycle = new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', ...props });
  more?.(lifecycle, stack);
  return Template.fromStack(stack).toJSON();
}

/** The resources of one type, with their references made into ARNs that hold the logical id. */
export function resourcesOf(template, type) {
  const lookUp = (id) => `arn:aws:lambda:us-east-1:111122223333:function:${id}`;
  return Object.entries(template.Resources)
    .filter(([, resource]) => resource.Type === type)
    .map(([id, { Properties, DependsOn }]) => ({ id, DependsOn, ...resolveIntrinsics(Properties, lookUp) }));
}

/** Each machine's definition, by its name. */
export function machinesOf(template) {
  const definitions = resourcesOf(template, 'AWS::StepFunctions::StateMachine').map(({ DefinitionString }) =>
    JSON.parse(DefinitionString),
  );
  return Object.fromEntries(definitions.map((definition) => [definition.Comment.split(':')[0], definition]));
}
