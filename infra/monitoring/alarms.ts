import {
  Alarm,
  ComparisonOperator,
  type CreateAlarmOptions,
  type IMetric,
  MathExpression,
  type Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import type { Failures } from './failures.ts';
import { type MetricSource, PERIOD } from './metrics.ts';

/** What the alarms watch, and whom they tell. */
export interface AlarmsProps {
  readonly clusterName: string;
  readonly metric: MetricSource;
  readonly failures: Failures;
  /** Events and messages that were not delivered. */
  readonly undelivered: Metric[];
  /** Runs that died before they could count a problem of the set-up. */
  readonly setupFaults: Metric[];
  /** The runbook's address. */
  readonly runbook: string;
  readonly topic?: ITopic;
}

interface AlarmSpec {
  /** Its heading in the runbook, which also makes its construct id. */
  readonly heading: string;
  readonly meaning: string;
  /** They are added up. CloudWatch charges for each. */
  readonly metrics: Metric[];
  /** An execution's own message has told the topic, so the alarm does not. */
  readonly isOutcome?: boolean;
  readonly options?: Partial<CreateAlarmOptions>;
}

/** Anything above zero in the last three periods, so that a data point which comes late still counts. */
const ON_ANY: CreateAlarmOptions = {
  comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
  threshold: 0,
  evaluationPeriods: 3,
  datapointsToAlarm: 1,
  treatMissingData: TreatMissingData.NOT_BREACHING,
};

function outcomeAlarms({ metric, failures }: AlarmsProps): AlarmSpec[] {
  return [
    {
      heading: 'Pods forced',
      meaning:
        'A drain or a rotation overrode a refusal, a deadline cut pods short, or an instance was released while its pods ran. ' +
        "The execution's cause names them.",
      // A drain that has deleted pods can still end as node-lost.
      metrics: [
        metric('Outcome:forced'),
        metric('Outcome:deadline'),
        metric('Outcome:released-early'),
        metric('ForcedPods'),
      ],
    },
    {
      heading: 'Cluster unreachable',
      meaning: 'A drain gave up because the cluster did not answer or refused us. Cancel any running Instance Refresh.',
      metrics: [metric('Outcome:cluster-unreachable')],
    },
    {
      heading: 'Launches in trouble',
      meaning: 'A launch was abandoned, or an instance went into service degraded or unverified.',
      metrics: [
        metric('Outcome:not-ready'),
        metric('Outcome:degraded'),
        metric('Outcome:unverified'),
        failures.unverified,
      ],
    },
    {
      heading: 'Instances retained',
      meaning: 'Auto Scaling keeps an instance that could not be drained. It runs and is billed until you release it.',
      metrics: [metric('RetainedInstances'), failures.retained],
    },
    {
      heading: 'Rotation stopped',
      meaning: 'A rotation was refused or did not finish, so old nodes are still in service.',
      metrics: [metric('RotationsStopped')],
    },
    {
      heading: 'Executions broke',
      meaning: 'An execution could not do its job, because Lambda or another AWS service kept failing or refused it.',
      metrics: [metric('Outcome:failed'), failures.broke],
    },
  ].map((spec) => ({ ...spec, isOutcome: true }));
}

function conditionAlarms({ metric, undelivered, setupFaults }: AlarmsProps): AlarmSpec[] {
  return [
    {
      heading: 'Setup broken',
      meaning:
        'The cluster is unreachable, or rights, a hook or a group are missing, so the next drain will fail. ' +
        'Cancel any running Instance Refresh.',
      metrics: [metric('SetupProblems'), ...setupFaults],
      // One failed check is a blip, or a first deployment that has yet to add its hooks.
      options: { datapointsToAlarm: 2 },
    },
    {
      heading: 'Long drain',
      meaning: "A drain has run for over an hour. Its execution's last output says what it waits for.",
      metrics: [metric('DrainAgeSeconds')],
      options: { threshold: 3600 },
    },
    {
      heading: 'Actions stuck',
      meaning: 'Three executions have not ended a lifecycle action, or the sweeper completed one without a drain.',
      metrics: [metric('StuckActions')],
    },
    {
      heading: 'Events undelivered',
      meaning: 'EventBridge could not deliver an event, or a message could not be published.',
      metrics: undelivered,
    },
    {
      heading: 'Sweeper silent',
      meaning: 'No sweep has run to its end for 15 minutes, so a lost event would leave a node undrained.',
      metrics: [metric('Sweeps')],
      options: {
        comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
        threshold: 1,
        datapointsToAlarm: 3,
        treatMissingData: TreatMissingData.BREACHING,
      },
    },
  ];
}

/** Addition takes a missing data point as zero. */
function sumOf({ heading, metrics }: AlarmSpec): IMetric {
  const [first, second] = metrics;
  if (first && !second) return first;
  const usingMetrics = Object.fromEntries(metrics.map((metric, index) => [`m${index}`, metric]));
  const expression = Object.keys(usingMetrics).join(' + ');
  return new MathExpression({ expression, usingMetrics, label: heading, period: PERIOD });
}

/** Creates the alarms. */
export function createAlarms(scope: Construct, props: AlarmsProps): Alarm[] {
  const { clusterName, runbook, topic } = props;
  return [...outcomeAlarms(props), ...conditionAlarms(props)].map((spec) => {
    const id = spec.heading.replace(/ (.)/g, (_match, initial: string) => initial.toUpperCase());
    const link = `${runbook}#${spec.heading.toLowerCase().replaceAll(' ', '-')}`;
    const alarm = new Alarm(scope, id, {
      alarmDescription: `${spec.heading}, in cluster ${clusterName}. ${spec.meaning}\n\nRunbook of eks-node-lifecycle: ${link}`,
      metric: sumOf(spec),
      ...ON_ANY,
      ...spec.options,
    });
    if (topic && !spec.isOutcome) alarm.addAlarmAction(new SnsAction(topic));
    return alarm;
  });
}
