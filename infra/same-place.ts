// Refuses what is in another account or region than the stack: at synth where that is known, and else at deployment.
import { Aws, CfnRule, Fn, type IResource, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { InputError } from './config/input-error.ts';
import { type Claim, disagreements, firstOn, inAnyAccount, type Place, placeIn, placeOf } from './config/places.ts';
import { claimsOfNames, type WrittenArns } from './config/written-arns.ts';
import type { NodeLifecycleOptions } from './props.ts';
import { atSynth } from './tree.ts';

function placeOfResource(resource: IResource | undefined, arn: string | undefined): Place {
  const place = placeIn(arn);
  return place.region ? place : placeOf(resource?.env ?? {});
}

/** Where each of the props requires the stack to be. */
export function claimsOfProps(props: NodeLifecycleOptions, arns: WrittenArns | undefined): Claim[] {
  const { cluster, permissionsBoundary, notifications: topic } = props;
  const steps = (['beforeDrain', 'afterDrain', 'launchCheck'] as const).map((subject) => ({
    subject,
    ...inAnyAccount(placeOfResource(props[subject], props[subject]?.functionArn)),
  }));
  return [
    { subject: 'cluster', ...placeOf(cluster?.env ?? {}) },
    ...claimsOfNames(arns),
    { subject: 'permissionsBoundary', ...placeIn(permissionsBoundary) },
    ...steps,
    { subject: 'notifications', ...inAnyAccount(placeOfResource(topic, topic?.topicArn)) },
  ];
}

/** Holds all that a construct is given to the place of its stack. */
export class SamePlace {
  readonly #scope: Construct;
  readonly #stack: Claim;
  readonly #claims: Claim[];

  constructor(scope: Construct) {
    const { account, region, node } = Stack.of(scope);
    this.#scope = scope;
    this.#stack = { subject: `the stack ${node.path}`, ...placeOf({ account, region }) };
    this.#claims = [this.#stack];
    atSynth(scope, () => this.#addRule());
  }

  /** Refuses claims that disagree with the stack, with each other or with earlier ones. */
  require(subject: string, claims: readonly Claim[]): void {
    const problems = disagreements([...this.#claims, ...claims]);
    if (problems.length > 0) throw InputError.listing(subject, problems);
    this.#claims.push(...claims);
  }

  /** CloudFormation checks a template's rules before it creates or changes anything. A region implies its partition. */
  #addRule(): void {
    const deployed = { account: Aws.ACCOUNT_ID, region: Aws.REGION };
    const assertions = (['account', 'region'] as const).flatMap((part) => {
      const claim = firstOn(part, this.#claims);
      if (!claim || claim === this.#stack) return [];
      return {
        assert: Fn.conditionEquals(deployed[part], claim[part]),
        assertDescription: `${claim.subject} is in ${part} ${claim[part]}. Deploy this stack there, or change that.`,
      };
    });
    if (assertions.length > 0) new CfnRule(this.#scope, 'SamePlace', { assertions });
  }
}
