import { Duration } from 'aws-cdk-lib';
import { Rule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import { DefinitionBody, type IChainable, StateMachine, StateMachineType } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { type DrainSettings, ENV, PASS_TIMEOUT_SECONDS } from '../functions/contract.ts';
import { drainDefinition } from '../statemachines/drain.ts';
import { intakeDefinition } from '../statemachines/intake.ts';
import { ClusterAccess } from './cluster-access.ts';
import type { GroupRight } from './group-rights.ts';
import { Handler } from './handler.ts';
import { terminateHookName } from './hooks.ts';
import { hookMetadata } from './settings.ts';

const HEARTBEAT = 'autoscaling:RecordLifecycleActionHeartbeat';
const COMPLETE = 'autoscaling:CompleteLifecycleAction';

/** Properties of a Responder. */
export interface ResponderProps {
  readonly clusterName: string;
  readonly installRbac: boolean;
  /** For an event that carries no settings. */
  readonly defaults: DrainSettings;
  readonly outageSeconds: number;
}

/** Everything that answers our hooks. Hooks and groups depend on all of it, so none of it may refer to a group. */
export class Responder extends Construct {
  readonly drainMachine: StateMachine;
  /** What its roles need on every managed group. */
  readonly groupRights: readonly GroupRight[];

  constructor(scope: Construct, id: string, props: ResponderProps) {
    super(scope, id);
    const { clusterName } = props;
    const drainer = new Handler(this, 'Drainer', {
      bundle: 'drain',
      description: 'Cordons a node and evicts its pods, one pass at a time',
      clusterName,
      timeout: Duration.seconds(PASS_TIMEOUT_SECONDS),
      environment: { [ENV.defaultMetadata]: hookMetadata(props.defaults) },
    });
    // IAM cannot limit these reads to a resource.
    drainer.allow(
      ['autoscaling:DescribeAutoScalingGroups', 'autoscaling:DescribeLifecycleHooks', 'ec2:DescribeInstances'],
      '*',
    );
    new ClusterAccess(this, 'Access', { clusterName, role: drainer.role, installRbac: props.installRbac });

    this.drainMachine = this.#machine(
      'Drain',
      "drain: empties an instance's node, then completes its lifecycle action",
      (states) => drainDefinition(states, drainer.function),
    );
    const intake = this.#machine('Intake', 'intake: starts one execution for each lifecycle action', (states) =>
      intakeDefinition(states, this.drainMachine, props.outageSeconds),
    );
    new Rule(this, 'Terminations', {
      description: 'Starts a drain when an instance reaches the terminate hook of eks-node-lifecycle',
      eventPattern: {
        source: ['aws.autoscaling'],
        detailType: ['EC2 Instance-terminate Lifecycle Action'],
        detail: { LifecycleHookName: [terminateHookName(clusterName)] },
      },
      targets: [new SfnStateMachine(intake)],
    });

    this.groupRights = [
      { grantee: drainer.role, actions: [HEARTBEAT] },
      { grantee: this.drainMachine, actions: [COMPLETE, HEARTBEAT] },
    ];
  }

  /** No machine has a timeout of its own: nothing can catch one, so it would skip the completion. */
  #machine(id: string, comment: string, define: (states: Construct) => IChainable): StateMachine {
    return new StateMachine(this, id, {
      comment,
      stateMachineType: StateMachineType.STANDARD,
      definitionBody: DefinitionBody.fromChainable(define(new Construct(this, `${id}States`))),
    });
  }
}
