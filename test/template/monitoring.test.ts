import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import validate from 'asl-validator';
import { App, Duration, Stack } from 'aws-cdk-lib';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { fitsPattern } from '../../testbed/aws/event-pattern.ts';
import { StateMachine } from '../../testbed/aws/interpreter.ts';
import { alarmsOf, EXPECTED_ALARMS, endingOf } from '../support/alarms.ts';
import { ROOT } from '../support/command.ts';
import { fullLifecycle, quickTemplate } from '../support/full-stack.ts';
import { createdBefore, idsOf } from '../support/groups.ts';
import { machinesOf, resourcesOf } from '../support/template.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const stack = new Stack(new App(), 'Test');
const lifecycle = fullLifecycle(stack);
const template = quickTemplate(stack);
const alarms = alarmsOf(template);
const rules = resourcesOf(template, 'AWS::Events::Rule');
const { notify, ...machines } = machinesOf(template);

describe('the runbook', () => {
  const sections = read('docs/runbook.md').split(/^## /m).slice(1);
  const anchorOf = (section) => section.split('\n')[0].toLowerCase().replaceAll(' ', '-');

  test('has a heading for each alarm, with what it means, where to look and what to do', () => {
    const linked = alarms.map(({ AlarmDescription }) => / docs\/runbook\.md#(\S+)$/.exec(AlarmDescription)[1]);
    const complete = sections.filter((section) => /\*\*Means.*\*\*Look at.*\*\*Do/s.test(section));
    expect(linked.toSorted()).toEqual(complete.map(anchorOf).sort());
  });

  test('has each heading that it or a message links to', () => {
    const links = `${sections} ${JSON.stringify(notify)}`.matchAll(/(?:\]\(|runbook\.md)#([\w-]+)/g);
    expect(sections.map(anchorOf)).toEqual(expect.arrayContaining([...links].map(([, anchor]) => anchor)));
  });

  test('is in the package, and states what the alarms cost', () => {
    expect(JSON.parse(read('package.json')).files).toContain('docs');
    const metrics = alarms.flatMap((alarm) => alarm.metrics).length;
    expect(sections.at(-1)).toContain(`${metrics - 2} metrics that the ${alarms.length} alarms read (${metrics} with`);
  });

  test("is linked at the user's own address, if they give one", () => {
    const other = new Stack(new App(), 'Test');
    const runbookUrl = `https://wiki.example.com/${'x'.repeat(480)}`;
    new NodeLifecycle(other, 'Lifecycle', { clusterName: 'c'.repeat(100), runbookUrl });
    for (const { AlarmDescription } of alarmsOf(quickTemplate(other))) {
      expect(AlarmDescription).toContain(` ${runbookUrl}#`);
      expect(AlarmDescription.length).toBeLessThanOrEqual(1024);
    }
  });
});

describe('the alarms', () => {
  test("each metric of ours that one reads is shown to raise it, by a scenario's real handlers", () => {
    for (const file of Object.keys(EXPECTED_ALARMS)) read(`test/scenarios/${file}`);
    const shown = Object.values(EXPECTED_ALARMS).flatMap((raised) =>
      Object.entries(raised).flatMap(([name, labels]) => labels.map((label) => `${name} ${label}`)),
    );
    const watched = alarms.flatMap(({ name, metrics }) => metrics.map(({ label }) => `${name} ${label}`));
    expect(watched.filter((pair) => !shown.includes(pair))).toEqual([
      'SetupBroken Errors',
      'EventsUndelivered ApproximateNumberOfMessagesVisible',
      'EventsUndelivered ExecutionsFailed',
    ]);
  });

  test('one with several metrics adds them all up', () => {
    for (const { Metrics } of alarms.filter((alarm) => alarm.Metrics)) {
      const [{ Expression }, ...terms] = Metrics;
      expect(Expression).toBe(terms.map(({ Id }) => Id).join(' + '));
    }
  });

  test('only those that no execution speaks for publish to the topic', () => {
    const publishing = alarms.filter(({ AlarmActions }) => String(AlarmActions).endsWith(':alerts'));
    expect(String(publishing.map(({ name }) => name))).toBe(
      'SetupBroken,LongDrain,ActionsStuck,EventsUndelivered,SweeperSilent',
    );
  });

  test.each([
    ['drain', 'FAILED', 'forced', ['Endings']],
    ['rotate', 'FAILED', 'forced', ['Endings']],
    ['drain', 'FAILED', 'released-early', ['Endings']],
    ['launch', 'FAILED', 'released-early', ['Endings']],
    ['interruption', 'FAILED', 'deadline', ['Endings']],
    ['launch', 'FAILED', 'degraded', ['Endings']],
    ['rotate', 'FAILED', 'stopped', ['Endings']],
    ['rotate', 'FAILED', 'invalid-input', ['Endings']],
    ['drain', 'FAILED', 'retained', ['Retained', 'Endings']],
    ['launch', 'FAILED', 'unverified', ['Unverified', 'Endings']],
    ...Object.keys(machines).map((machine) => [machine, 'FAILED', 'failed', ['Broke', 'Endings']]),
    ['drain', 'FAILED', 'States.Runtime', ['Broke', 'Endings']],
    ['drain', 'TIMED_OUT', 'States.Timeout', ['Broke', 'Endings']],
    ['drain', 'ABORTED', null, []],
    ['drain', 'SUCCEEDED', null, []],
    ['notify', 'FAILED', 'SNS.AuthorizationErrorException', []],
  ])('%s ending as %s (%s) matches the rules %j', (machine, status, error, names) => {
    const event = endingOf(template, { machine, status, error });
    const matched = rules.filter(({ EventPattern }) => EventPattern && fitsPattern(event, EventPattern));
    expect(matched.map(({ id }) => /([A-Z][a-z]+)\w{8}$/.exec(id)[1])).toEqual(names);
  });

  test.each(['forced', 'released-early'])(
    '%s counts as broken where the machine ended so without its function',
    (error) => {
      const cause = 'The function kept failing with Lambda.Unknown';
      const event = endingOf(template, { machine: 'drain', status: 'FAILED', error, cause });
      expect(fitsPattern(event, rules.find(({ id }) => id.includes('Broke')).EventPattern)).toBe(true);
    },
  );
});

describe('the dead-letter queue', () => {
  const [queue] = idsOf(template, 'AWS::SQS::Queue').filter((id) => id.includes('DeadLetters'));
  const policy = resourcesOf(template, 'AWS::SQS::QueuePolicy').find(({ Queues }) => Queues[0].endsWith(queue));

  test('is on every target of every rule, admits those rules, and has an alarm', () => {
    for (const target of rules.flatMap(({ Targets }) => Targets)) expect(target.DeadLetterConfig.Arn).toContain(queue);
    const { Condition } = policy.PolicyDocument.Statement.find(({ Effect }) => Effect === 'Allow');
    const admitted = Condition.ArnEquals['aws:SourceArn'].map((arn) => arn.split(':').at(-1));
    expect(admitted.sort()).toEqual(rules.map(({ id }) => id).sort());
    expect(alarms.find(({ name }) => name === 'EventsUndelivered').metrics[0].dimensions.QueueName).toContain(queue);
  });

  test('takes nothing until the schedules may invoke their functions', () => {
    expect(createdBefore(template, policy.id)).toEqual(
      expect.arrayContaining(idsOf(template, 'AWS::Lambda::Permission')),
    );
  });
});

describe('a message', () => {
  const interpreter = new StateMachine(notify);

  /** What is published, with the chat's part parsed as `Message`. */
  async function published(input) {
    const sent = [];
    const overrides = { taskResourceLocalHandlers: { Publish: async (request) => sent.push(request) } };
    await interpreter.run(input, { overrides }).result;
    expect(sent).toMatchObject([{ MessageStructure: 'json' }]);
    const [{ Subject, Message }] = sent;
    return { Subject, Message: JSON.parse(Message.default), email: Message.email, sms: Message.sms };
  }

  function messageFor(detail, partition = 'aws', region = 'eu-west-1') {
    const executionArn = `arn:${partition}:states:${region}:111122223333:execution:Drain:i-0a-1`;
    return published({ region, detail: { executionArn, name: 'i-0a-1', ...detail } });
  }

  test.each(['forced', 'released-early'])(
    'about %s is plain text by e-mail and SMS, with its cause whole',
    async (error) => {
      const cause = 'It said "no" at C:\\new {}.\nThen it\'s over.';
      const { Message, email, sms } = await messageFor({ error, cause });
      const title = `${error} in cluster prod: i-0a-1`;
      const links = Message.content.description.split('```\n').at(-1);
      expect(links).toMatch(/^Execution: https:\S+\nRunbook: \S+$/);
      expect(email).toBe(`${title}\n\n${cause}\n\n${links}`);
      expect(sms).toBe(`${title}\n${links}`);
      expect(Message.content.description).toContain(cause);
    },
  );

  test('warns of an override, and says where to read how to put it off', async () => {
    const text = 'Pod "web" is deleted at 10:15.';
    const { Subject, Message, email } = await published({ notice: { instance: 'i-0a', text } });
    const title = 'override ahead in cluster prod: i-0a';
    const links = 'Runbook: docs/runbook.md#give-a-drain-more-time';
    expect(Subject).toBe('eks-node-lifecycle: override ahead');
    expect(Message.content).toMatchObject({ title, description: `\`\`\`\n${text}\n\`\`\`\n${links}` });
    expect(email).toBe(`${title}\n\n${text}\n\n${links}`);
  });

  test('quotes nothing of a notice that holds markup', async () => {
    const message = await published({ notice: { instance: 'i-0a', text: 'quoted <!channel>' } });
    expect(JSON.stringify(message)).not.toContain('quoted');
  });

  test('can be asked for by the functions that drain and that put hooks, which are deployed after the machine and the right', () => {
    const [machine] = idsOf(template, 'AWS::StepFunctions::StateMachine').filter((id) => id.includes('Notify'));
    const asking = resourcesOf(template, 'AWS::Lambda::Function').filter(({ Environment }) =>
      Environment?.Variables.NOTIFY_MACHINE_ARN?.endsWith(machine),
    );
    expect(asking.map(({ id }) => /Drainer|Launcher|Hooks/.exec(id)?.[0])).toEqual(['Drainer', 'Launcher', 'Hooks']);
    const policy = resourcesOf(template, 'AWS::IAM::Policy').find(({ id }) => id.includes('DrainerRoleDefaultPolicy'));
    expect(policy.PolicyDocument.Statement).toContainEqual({
      Effect: 'Allow',
      Action: 'states:StartExecution',
      Resource: expect.stringContaining(machine),
    });
    for (const { id } of asking)
      expect(createdBefore(template, id)).toEqual(expect.arrayContaining([machine, policy.id]));
  });

  test('comes from a valid machine that needs no Lambda', () => {
    expect(validate(notify, { checkArn: false }).errorsText()).toBe('');
    expect(JSON.stringify(notify)).not.toContain('lambda');
  });

  test.each([
    ['aws', 'eu-west-1', 'console.aws.amazon.com'],
    ['aws-cn', 'cn-north-1', 'console.amazonaws.cn'],
    ['aws-us-gov', 'us-gov-west-1', 'console.amazonaws-us-gov.com'],
  ])('is a custom notification that links to the execution in %s', async (partition, region, host) => {
    const { Subject, Message } = await messageFor({ error: 'forced', cause: 'It said "no" {}.' }, partition, region);
    const link = `https://${host}/states/home?region=${region}#/v2/executions/details/arn:${partition}:states:${region}:111122223333:execution:Drain:i-0a-1`;
    expect(Subject).toBe('eks-node-lifecycle: forced');
    expect(Message).toEqual({
      version: '1.0',
      source: 'custom',
      content: {
        textType: 'client-markdown',
        title: 'forced in cluster prod: i-0a-1',
        description: `\`\`\`\nIt said "no" {}.\n\`\`\`\nExecution: ${link}\nRunbook: docs/runbook.md#outcomes`,
      },
    });
  });

  test.each([
    [{ error: 'States.Runtime', cause: 'quoted state' }, 'broke'],
    [{ error: null, cause: null }, 'broke'],
    [{}, 'broke'],
    ...['<!channel>', '<@U1>', '<#C1>', '```', '<https://example.com|x>'].map((markup) => [
      { error: 'stopped', cause: `quoted ${markup}` },
      'stopped',
    ]),
  ])('quotes nothing of %j', async (detail, outcome) => {
    const { Subject, Message } = await messageFor(detail);
    expect(Subject).toBe(`eks-node-lifecycle: ${outcome}`);
    expect(Message.content.description).not.toContain('quoted');
  });

  test('cannot go to a FIFO topic', () => {
    const other = new Stack(new App(), 'Test');
    const props = { clusterName: 'prod', notifications: new Topic(other, 'Topic', { fifo: true }) };
    expect(() => new NodeLifecycle(other, 'Lifecycle', props)).toThrow(/notifications: must be a standard topic/);
  });
});

describe('the metric methods', () => {
  const dashboard = resourcesOf(template, 'AWS::CloudWatch::Dashboard')[0].DashboardBody;

  test.each([
    ['metricDrainDuration', 'DrainSeconds', 'Maximum'],
    ['metricLaunchDuration', 'LaunchSeconds', 'Maximum'],
    ['metricDrainAge', 'DrainAgeSeconds', 'Maximum'],
    ['metricEvictedPods', 'EvictedPods', 'Sum'],
    ['metricForcedPods', 'ForcedPods', 'Sum'],
    ['metricSweeperAdoptions', 'Adoptions', 'Sum'],
    ['metricRetainedInstances', 'RetainedInstances', 'Maximum'],
    ['metricReplacedNodes', 'ReplacedNodes', 'Sum'],
  ])("%s gives %s with the alarms' dimensions, and the dashboard shows it", (method, metricName, statistic) => {
    const { namespace, dimensions } = alarms[0].metrics[0];
    expect(lifecycle[method]()).toMatchObject({ namespace, dimensions, metricName, statistic });
    expect(dashboard).toContain(JSON.stringify([namespace, metricName, 'cluster', 'prod']).slice(0, -1));
  });

  test('metricOutcome takes options, and refuses an outcome that does not exist', () => {
    const period = Duration.hours(1);
    expect(lifecycle.metricOutcome('forced', { period })).toMatchObject({ metricName: 'Outcome:forced', period });
    expect(() => lifecycle.metricOutcome('force')).toThrow(/no outcome "force".*forced/);
  });
});

test('the outputs link to the dashboard and to each machine that works on nodes', () => {
  const links = Object.values(template.Outputs).flatMap(({ Value }) => {
    const parts = Value['Fn::Join']?.[1] ?? [];
    return parts[0] === 'https://' ? parts.at(-1).Ref : [];
  });
  const working = idsOf(template, 'AWS::StepFunctions::StateMachine').filter((id) => !id.includes('Notify'));
  expect(links.sort()).toEqual([...idsOf(template, 'AWS::CloudWatch::Dashboard'), ...working].sort());
});
