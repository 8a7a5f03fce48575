import { CfnOutput } from 'aws-cdk-lib';
import type { Alarm, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import type { CheckedProps } from '../config/schema.ts';
import { createAlarms } from './alarms.ts';
import { consoleLinks } from './console.ts';
import { createDashboard } from './dashboard.ts';
import { Failures } from './failures.ts';
import { metricsOf } from './metrics.ts';
import { Notifier } from './notifier.ts';
import { catchUndelivered, eventQueue } from './queues.ts';

/** Where the runbook is in the package. */
const PACKAGED_RUNBOOK = 'docs/runbook.md';

/** What shows an operator what happened. It watches each machine, rule and log under `scope`, so create it last. */
export class Monitoring extends Construct {
  readonly alarms: Alarm[] = [];
  /** The machine that publishes messages, where there is a topic. */
  readonly notifyMachine?: StateMachine;

  constructor(scope: Construct, id: string, config: CheckedProps, setupFaults: Metric[]) {
    super(scope, id);
    const { clusterName, notifications: topic, runbookUrl: runbook = PACKAGED_RUNBOOK } = config;
    const { alarms: hasAlarms = true, dashboard: hasDashboard = true } = config.monitoring ?? {};
    const watched = scope.node.children.filter((part) => part !== this);
    const parts = watched.flatMap((part) => part.node.findAll());
    const machines = parts.filter((part) => part instanceof StateMachine);
    const logGroupNames = parts.filter((part) => part instanceof LogGroup).map(({ logGroupName }) => logGroupName);
    const metric = metricsOf(clusterName);

    const deadLetters = eventQueue(this, 'DeadLetters');
    const failures = hasAlarms || hasDashboard ? new Failures(this, 'Failures', machines) : undefined;
    const notifier = topic && new Notifier(this, 'Notifier', { topic, clusterName, machines, runbook, hasAlarms });
    this.notifyMachine = notifier?.machine;
    // A new schedule can fire before it may invoke its function, and that event would hold the alarm for 14 days.
    for (const policy of catchUndelivered(deadLetters, scope)) policy.node.addDependency(...watched);

    if (failures && hasAlarms) {
      const undelivered = [deadLetters.metricApproximateNumberOfMessagesVisible()];
      if (notifier) undelivered.push(notifier.machine.metricFailed());
      this.alarms = createAlarms(this, { clusterName, metric, failures, undelivered, setupFaults, runbook, topic });
      // The sweeper gets its start on the alarm that misses it, and is deleted after it.
      this.node.findChild('SweeperSilent').node.addDependency(...watched);
    }

    const link = consoleLinks(this);
    if (failures && hasDashboard) {
      const shown = { clusterName, metric, failures, alarms: this.alarms, logGroupNames, runbook };
      new CfnOutput(this, 'DashboardUrl', {
        description: 'The dashboard',
        value: link('cloudwatch', `dashboards:name=${createDashboard(this, shown).dashboardName}`),
      });
    }
    for (const { node, stateMachineArn } of machines) {
      new CfnOutput(this, `${node.id}MachineUrl`, {
        description: `The executions of the ${node.id.toLowerCase()} machine`,
        value: link('states', `/statemachines/view/${stateMachineArn}`),
      });
    }
  }
}
