import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IAlarm,
  type IMetric,
  LogQueryWidget,
  TextWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { type MetricName, OUTCOME_SUCCEEDS } from '../../functions/contract.ts';
import type { Failures } from './failures.ts';
import { COUNTED_OUTCOMES, type MetricSource, outcomeMetric } from './metrics.ts';

const FULL_WIDTH = 24;

/** What the dashboard shows. */
export interface DashboardProps {
  readonly clusterName: string;
  readonly metric: MetricSource;
  readonly failures: Failures;
  readonly alarms: IAlarm[];
  readonly logGroupNames: string[];
  /** The runbook's address. */
  readonly runbook: string;
}

function outcomes(succeeded: boolean): MetricName[] {
  return COUNTED_OUTCOMES.filter((outcome) => OUTCOME_SUCCEEDS[outcome] === succeeded).map(outcomeMetric);
}

/** Creates the dashboard. It has no name of its own, since all regions of an account share those. */
export function createDashboard(scope: Construct, props: DashboardProps): Dashboard {
  const { clusterName, metric, failures, alarms, logGroupNames, runbook } = props;
  const graph = (title: string, names: MetricName[], ...more: IMetric[]): GraphWidget =>
    new GraphWidget({
      title,
      left: [...names.map((name) => metric(name)), ...more],
      leftYAxis: { min: 0 },
      width: FULL_WIDTH / 4,
    });
  const heading = `# Nodes of cluster ${clusterName}\nRunbook of eks-node-lifecycle: ${runbook}`;
  const warnings = new LogQueryWidget({
    title: 'Warnings and errors',
    logGroupNames,
    queryLines: [
      'fields @timestamp, instance, node, message, coalesce(problem, reason, what, why) as detail, execution',
      'filter level in ["WARN", "ERROR"]',
      'sort @timestamp desc',
      'limit 100',
    ],
    width: FULL_WIDTH,
  });
  return new Dashboard(scope, 'Dashboard', {
    widgets: [
      [new TextWidget({ markdown: heading, width: FULL_WIDTH, height: 2 })],
      // CloudWatch refuses this widget when it has no alarm.
      ...(alarms.length > 0
        ? [[new AlarmStatusWidget({ title: 'Alarms', alarms, width: FULL_WIDTH, height: 4 })]]
        : []),
      [
        graph('Went well', outcomes(true)),
        graph('Needs attention', outcomes(false), failures.broke, failures.retained, failures.unverified),
        graph('Pods', ['EvictedPods', 'ForcedPods']),
        graph('Rotations', ['ReplacedNodes', 'RotationsStopped']),
      ],
      [
        graph('Longest drain, ended and open', ['DrainSeconds', 'DrainAgeSeconds']),
        graph('Longest launch', ['LaunchSeconds']),
        graph('Sweeper', ['Sweeps', 'Adoptions', 'StuckActions']),
        graph('Found by the sweeper', ['RetainedInstances', 'SetupProblems']),
      ],
      [warnings],
    ],
  });
}
