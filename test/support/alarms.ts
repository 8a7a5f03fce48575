import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { fitsPattern } from '../../testbed/aws/event-pattern.ts';
import { resourcesOf } from './template.ts';

/** By scenario, every alarm that it raises, each with the metrics that raise it. */
export const EXPECTED_ALARMS = parse(readFileSync(join(import.meta.dirname, '..', 'fixtures', 'alarms.yaml'), 'utf8'));

const STATISTICS = { Sum: (values) => values.reduce((a, b) => a + b), Maximum: (values) => Math.max(...values) };

/** A template's alarms, each with its id in the construct and the metrics that it adds up. */
export function alarmsOf(template) {
  return resourcesOf(template, 'AWS::CloudWatch::Alarm').map((alarm) => {
    const stats = alarm.Metrics?.flatMap(({ MetricStat }) => MetricStat ?? []) ?? [
      { Metric: alarm, Period: alarm.Period, Stat: alarm.Statistic },
    ];
    const metrics = stats.map(({ Metric: { Namespace, MetricName, Dimensions }, Period, Stat }) => {
      const dimensions = Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value]));
      const rule = /Failures([A-Z][a-z]+)/.exec(dimensions.RuleName ?? '')?.[1];
      return {
        namespace: Namespace,
        name: MetricName,
        label: rule ? `rule ${rule}` : MetricName,
        dimensions,
        Period,
        Stat,
      };
    });
    return { ...alarm, name: /Monitoring(\w+)\w{8}$/.exec(alarm.id)[1], metrics };
  });
}

/** The event that Step Functions sends when an execution of one of a template's machines ends. */
export function endingOf(template, { machine, status, error, cause }) {
  const { id } = resourcesOf(template, 'AWS::StepFunctions::StateMachine').find(({ DefinitionString }) =>
    JSON.parse(DefinitionString).Comment.startsWith(`${machine}:`),
  );
  const detail = { stateMachineArn: `arn:aws:lambda:us-east-1:111122223333:function:${id}`, status, error, cause };
  return { source: 'aws.states', 'detail-type': 'Step Functions Execution Status Change', detail };
}

/** What EventBridge would count for each rule, over a run's red executions. */
function ruleMetrics(template, { executions }) {
  const rules = resourcesOf(template, 'AWS::Events::Rule').filter(({ EventPattern }) => EventPattern);
  return executions
    .filter(({ status, endedAt }) => endedAt !== null && status !== 'SUCCEEDED')
    .flatMap((execution) =>
      rules
        .filter(({ EventPattern }) => fitsPattern(endingOf(template, execution), EventPattern))
        .map(({ id }) => ({
          ...{ at: execution.endedAt, namespace: 'AWS/Events', name: 'TriggeredRules', value: 1 },
          dimensions: { RuleName: `arn:aws:lambda:us-east-1:111122223333:function:${id}` },
        })),
    );
}

/** Whether a metric's data points would raise an alarm. As in CloudWatch, the dimensions must be the very same. */
function raises(alarm, { namespace, name, dimensions, Period, Stat }, points, endedAt) {
  const key = (it) => String(Object.entries(it).sort());
  const own = points.filter(
    (p) => p.namespace === namespace && p.name === name && key(p.dimensions) === key(dimensions),
  );
  const breaches = Array.from({ length: Math.floor(endedAt / Period) + 1 }, (_, period) => {
    const values = own.filter(({ at }) => Math.floor(at / Period) === period).map(({ value }) => value);
    if (values.length === 0) return alarm.TreatMissingData === 'breaching';
    const value = STATISTICS[Stat](values);
    return alarm.ComparisonOperator === 'LessThanThreshold' ? value < alarm.Threshold : value > alarm.Threshold;
  });
  const inWindow = (start) => breaches.slice(start, start + alarm.EvaluationPeriods).filter(Boolean).length;
  return breaches.some((_, start) => inWindow(start) >= alarm.DatapointsToAlarm);
}

/** Holds what the real handlers emitted in a scenario against the template's alarms, if the fixture lists the scenario. */
export function expectAlarms(file, template, report, untilMs = 0) {
  if (!(file in EXPECTED_ALARMS)) return;
  const points = [...report.metrics, ...ruleMetrics(template, report)];
  const endedAt = Math.max(untilMs / 1000 - 1, ...points.map(({ at }) => at));
  const raised = alarmsOf(template)
    .map((alarm) => [
      alarm.name,
      alarm.metrics.filter((it) => raises(alarm, it, points, endedAt)).map((it) => it.label),
    ])
    .filter(([, labels]) => labels.length > 0);
  expect(Object.fromEntries(raised), 'the alarms in test/fixtures/alarms.yaml').toEqual(EXPECTED_ALARMS[file]);
}
