import { App, Stack } from 'aws-cdk-lib';
import { ACCOUNT, arn } from '../../testbed/aws/account.ts';
import { resolveIntrinsics } from '../../testbed/stack/intrinsics.ts';
import { fullLifecycle, quickTemplate } from './full-stack.ts';
import { resourcesOf } from './template.ts';

const MACHINE = 'AWS::StepFunctions::StateMachine';

/** A region of each partition that we support. */
export const REGIONS = ['us-east-1', 'us-gov-west-1', 'cn-north-1'];

/** The template of a stack that `fill` adds to. Without a region, the stack names none. */
export function templateIn(region, fill) {
  const stack = new Stack(new App(), 'Test', region && { env: { account: ACCOUNT, region } });
  fill(stack);
  return quickTemplate(stack);
}

/** Each machine's definition with every option on, by its name. One machine refers to another by that name. */
export function fullMachines(region) {
  const template = templateIn(region, fullLifecycle);
  const nameOf = ({ DefinitionString }) => JSON.parse(DefinitionString).Comment.split(':')[0];
  const names = new Map(resourcesOf(template, MACHINE).map((machine) => [machine.id, nameOf(machine)]));
  const lookUp = (id) =>
    names.has(id) ? arn('states', `stateMachine:${names.get(id)}`) : arn('lambda', `function:${id}`);
  const definitionOf = (id) =>
    JSON.parse(resolveIntrinsics(template.Resources[id].Properties.DefinitionString, lookUp));
  return Object.fromEntries([...names].map(([id, name]) => [name, definitionOf(id)]));
}
