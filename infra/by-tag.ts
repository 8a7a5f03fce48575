import { createHash } from 'node:crypto';
import { CfnOutput, CustomResource, Duration, Lazy, Stack } from 'aws-cdk-lib';
import type { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct, type IConstruct } from 'constructs';
import {
  BY_TAG_RESOURCES,
  ENV,
  HOOKS_TAG,
  hookDefinition,
  hookName,
  ROTATION_TAGS,
  type TagEntry,
} from '../functions/contract.ts';
import { groupArn, instancesArn } from './arns.ts';
import { ClusterAccess, keepRightToDescribe } from './cluster-access.ts';
import { Handler } from './handler.ts';
import type { Network } from './network.ts';
import { type ManagedGroup, type Responder, sortedNames } from './responder.ts';
import { grantOnHooked, grantOnMatching } from './tag-rights.ts';

/** IAM cannot limit these to a resource. */
const READS = [
  'autoscaling:DescribeAutoScalingGroups',
  'autoscaling:DescribeLifecycleHooks',
  'autoscaling:DescribeWarmPool',
  'ec2:DescribeInstances',
];

/** What it takes to delete a hook that nothing waits at. */
const RETIRE = [
  'autoscaling:CompleteLifecycleAction',
  'autoscaling:DeleteLifecycleHook',
  'autoscaling:RecordLifecycleActionHeartbeat',
];

// A test holds these against real templates.
const [FIXED_BYTES, ENTRY_BYTES, TAG_BYTES, STATEMENTS_PER_ENTRY] = [70_000, 6_000, 400, 8];

/** Properties of a ByTag. */
export interface ByTagProps {
  readonly clusterName: string;
  readonly network: Network;
  readonly entries: readonly TagEntry[];
  readonly responder: Responder;
  /** Called at synth, when every group has been added. */
  groups(): readonly ManagedGroup[];
}

/** Gives our hooks to the groups that entries select by their tags. Its role is the only one that may put or delete a hook. */
export class ByTag extends Construct {
  readonly #handler: Handler;
  readonly role: IRole;
  /** Before the hooks of named groups, for which it makes way. Its deletion takes our hooks from the others. */
  readonly resource: CustomResource;
  readonly #leftovers: CustomResource;
  readonly #props: ByTagProps;

  constructor(scope: Construct, id: string, props: ByTagProps) {
    super(scope, id);
    this.#props = props;
    const { clusterName, network, entries, responder, groups } = props;
    const names = (): string[] => sortedNames(groups());
    const machines = {
      [ENV.drainMachine]: responder.drainMachine.stateMachineArn,
      [ENV.launchMachine]: responder.launchMachine.stateMachineArn,
      [ENV.rotateMachine]: responder.rotateMachine.stateMachineArn,
    };
    const handler = new Handler(this, 'Hooks', {
      bundle: 'hooks',
      description: 'Puts the hooks of eks-node-lifecycle on the groups that match, and takes them off the others',
      ...{ clusterName, network },
      // It runs each minute, and mostly waits.
      memoryMb: 512,
      // Only a removal uses it all.
      timeout: Duration.minutes(14),
      settings: () => ({ entries }),
      environment: {
        [ENV.groupNames]: Lazy.string({ produce: () => Stack.of(this).toJsonString(names()) }),
        ...machines,
      },
    });
    this.#handler = handler;
    this.role = handler.role;
    handler.function.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: Duration.minutes(1) });
    handler.allow(READS, '*');
    handler.allow(['states:ListExecutions'], ...Object.values(machines));
    keepRightToDescribe(this.role, clusterName);
    this.#allowTagging();
    const access = new ClusterAccess(this, 'Access', { clusterName, role: this.role, installRbac: false, network });

    const service = { serviceToken: handler.function.functionArn, serviceTimeout: Duration.minutes(15) };
    // Where CloudFormation heeds the other's refusal this one stays, and where it does not, this one takes the hooks.
    this.#leftovers = new CustomResource(this, 'Leftovers', {
      ...service,
      resourceType: BY_TAG_RESOURCES.leftovers,
      properties: { ClusterName: clusterName },
    });
    this.#leftovers.node.addDependency(handler, access);
    this.resource = new CustomResource(this, 'Groups', {
      ...service,
      resourceType: BY_TAG_RESOURCES.hooks,
      properties: {
        ClusterName: clusterName,
        Groups: Lazy.list({ produce: names }),
        // The function has the entries beside its code. This makes CloudFormation call it when they change.
        Entries: createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 16),
      },
    });
    this.resource.node.addDependency(this.#leftovers);
    new Rule(this, 'Schedule', {
      description: 'Looks for groups that eks-node-lifecycle selects by tag',
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(handler.function, { retryAttempts: 0 })],
    }).node.addDependency(this.resource);
    this.#addOutputs(scope);
  }

  /** An upper figure for its part of the template. */
  get bytes(): number {
    const ofEntry = ({ tags, metadata }: TagEntry): number =>
      ENTRY_BYTES +
      STATEMENTS_PER_ENTRY * JSON.stringify(tags).length +
      3 * metadata.length +
      TAG_BYTES * Object.keys(tags).length;
    return this.#props.entries.reduce((sum, entry) => sum + ofEntry(entry), FIXED_BYTES);
  }

  /** The runs that crashed or timed out. */
  metricErrors(): Metric {
    return this.#handler.function.metricErrors();
  }

  /** Lets it name the groups that match and get no hooks. */
  sendNoticesTo(notify: StateMachine): void {
    this.#handler.function.addEnvironment(ENV.notifyMachine, notify.stateMachineArn);
    notify.grantStartExecution(this.role);
  }

  /** Call at synth. Gives each role its rights on the groups, for as long as they have our hooks. */
  grant(room: number): void {
    const { clusterName, entries, responder } = this.#props;
    const own = (actions: string[]) => ({ grantee: this.role, actions });
    const policies: IConstruct[] = [
      ...grantOnMatching([...responder.groupRights, own([...RETIRE, 'autoscaling:PutLifecycleHook'])], entries, room),
      ...grantOnHooked(responder.groupRights, `${clusterName} *`),
      // Any cluster's, so that a change of clusterName can take the former hooks away.
      ...grantOnHooked([own(RETIRE)], '*'),
    ];
    this.#leftovers.node.addDependency(...policies);
  }

  #allowTagging(): void {
    const allow = (actions: string[], resource: string, keys: string[], ...present: string[]): void => {
      const conditions = {
        'ForAllValues:StringEquals': { 'aws:TagKeys': keys },
        Null: Object.fromEntries(['aws:TagKeys', ...present].map((key) => [key, 'false'])),
      };
      this.role.addToPrincipalPolicy(new PolicyStatement({ actions, resources: [resource], conditions }));
    };
    const groups = groupArn(this, '*');
    const instances = instancesArn(this);
    // One change may take both our tag and those that matched. Without this right, nothing could answer the hooks then.
    allow(['autoscaling:CreateOrUpdateTags'], groups, [HOOKS_TAG]);
    allow(['autoscaling:DeleteTags'], groups, [HOOKS_TAG, ROTATION_TAGS.tried], `autoscaling:ResourceTag/${HOOKS_TAG}`);
    allow(['ec2:CreateTags', 'ec2:DeleteTags'], instances, [HOOKS_TAG], 'ec2:ResourceTag/aws:autoscaling:groupName');
  }

  #addOutputs(scope: Construct): void {
    const { clusterName, entries } = this.#props;
    const definitions = entries.map(({ tags, metadata }) => ({
      tags,
      hooks: (['terminate', 'launch'] as const).map((it) => hookDefinition(hookName(clusterName, it), it, metadata)),
    }));
    new CfnOutput(scope, 'HookDefinitions', {
      description: 'For each entry with tags, the hooks to create a group with',
      value: Stack.of(this).toJsonString(definitions),
    });
    new CfnOutput(scope, 'GroupsByTag', {
      description: 'What the entries with tags selected when they last changed',
      value: this.resource.getAttString('Summary'),
    });
  }
}
