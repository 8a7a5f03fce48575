import { randomUUID } from 'node:crypto';
import type { World } from '../world.ts';
import type { Iam } from './iam.ts';
import type { StepFunctions } from './step-functions.ts';

/** The properties of an AWS::Events::Rule. */
export interface Rule {
  readonly State?: string;
  readonly EventPattern?: object;
  readonly Targets: readonly { readonly Arn: string; readonly RoleArn: string }[];
}

/** Whether an event fits a pattern of exact values. Any other operator is an error, not a miss. */
function fitsPattern(event: unknown, pattern: object): boolean {
  return Object.entries(pattern).every(([key, wanted]) => {
    const value = typeof event === 'object' && event !== null ? Reflect.get(event, key) : undefined;
    if (!Array.isArray(wanted)) return fitsPattern(value, wanted);
    const operator = wanted.find((option) => typeof option === 'object' && option !== null);
    if (operator) throw new Error(`The testbed cannot match the event pattern ${JSON.stringify(operator)}`);
    return [value].flat().some((item) => wanted.includes(item));
  });
}

/** The default event bus. Its rules' targets are state machines. */
export class EventBus {
  readonly #world: World;
  readonly #iam: Iam;
  readonly #stepFunctions: StepFunctions;
  readonly #rules: Rule[] = [];

  constructor(world: World, iam: Iam, stepFunctions: StepFunctions) {
    this.#world = world;
    this.#iam = iam;
    this.#stepFunctions = stepFunctions;
  }

  addRule(rule: Rule): void {
    if (!rule.EventPattern) throw new Error('The testbed does not simulate a rule with a schedule');
    for (const { RoleArn } of rule.Targets) this.#iam.requireTrust(RoleArn, 'events');
    if (rule.State !== 'DISABLED') this.#rules.push(rule);
  }

  put(event: Record<string, unknown>): void {
    const { recorder } = this.#world;
    const targets = this.#rules.flatMap((rule) => (fitsPattern(event, rule.EventPattern ?? {}) ? rule.Targets : []));
    const what = `"${event['detail-type']}"`;
    recorder.say('EventBridge', targets.length > 0 ? `delivers ${what}` : `has no rule for this ${what}`);
    for (const { Arn, RoleArn } of targets) {
      const denial = this.#iam.denial(RoleArn, 'states:StartExecution', { resource: Arn });
      if (denial) recorder.say('EventBridge', `drops the event: ${denial}`);
      else this.#stepFunctions.start(Arn, randomUUID(), JSON.stringify(event));
    }
  }
}
