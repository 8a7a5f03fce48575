import validate from 'asl-validator';
import { Duration } from 'aws-cdk-lib';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { StateMachine } from '../../testbed/aws/interpreter.ts';
import { machinesOf, resourcesOf, templateOf } from '../support/template.ts';

const template = templateOf({ groups: [{ name: 'workers' }] });
const machines = machinesOf(template);

const COMPLETE = 'arn:aws:states:::aws-sdk:autoscaling:completeLifecycleAction';

// From the error-handling pages of the Step Functions guide. A misspelled name is valid, and never matches.
const KNOWN_ERRORS = [
  'Sandbox.Timedout',
  // Middy's.
  'TimeoutError',
  'States.ALL',
  'States.DataLimitExceeded',
  'States.TaskFailed',
  'States.Timeout',
  'StepFunctions.ExecutionAlreadyExistsException',
];

function successors({ Next, Default, Choices = [], Catch = [] }) {
  return [Next, Default, ...[...Choices, ...Catch].map((route) => route.Next)].filter(Boolean);
}

/** The ends that an execution can reach without passing a CompleteLifecycleAction task. */
function endsWithoutCompletion({ StartAt, States }) {
  const reached = new Set([StartAt]);
  for (const name of reached) {
    if (States[name].Resource !== COMPLETE) for (const next of successors(States[name])) reached.add(next);
  }
  return [...reached].filter((name) => {
    const { Type, End, Default, Resource, Catch = [] } = States[name];
    if (Resource === COMPLETE) return false;
    const uncaught = Type === 'Task' && !Catch.some(({ ErrorEquals }) => ErrorEquals.includes('States.ALL'));
    return Type === 'Succeed' || Type === 'Fail' || End || uncaught || (Type === 'Choice' && !Default);
  });
}

describe.each([
  ['drain', 'Evict pods', 'Drainer'],
  ['launch', 'Check node', 'Launcher'],
])('%s', (name, pass, handler) => {
  test('passes through CompleteLifecycleAction on every route to an end', () => {
    expect(Object.values(machines[name].States).filter(({ Resource }) => Resource === COMPLETE)).not.toEqual([]);
    expect(endsWithoutCompletion(machines[name])).toEqual([]);
  });

  test('would be caught out by a Catch that skips the completion', () => {
    const broken = structuredClone(machines[name]);
    broken.States[pass].Catch[0].Next = 'Needs attention';
    expect(endsWithoutCompletion(broken)).toEqual(['Needs attention']);
  });

  test('has a long loop of one Task, one Choice and one Wait', () => {
    const { States } = machines[name];
    const choice = States[States[pass].Next];
    expect([choice.Type, States[choice.Default].Type, States[choice.Default].Next]).toEqual(['Choice', 'Wait', pass]);
  });

  test('gives a Lambda task longer than its function', () => {
    const { Timeout } = resourcesOf(template, 'AWS::Lambda::Function').find(({ id }) => id.includes(handler));
    expect(machines[name].States[pass].TimeoutSeconds).toBeGreaterThan(Timeout);
  });
});

describe.each(['drain', 'launch', 'interruption', 'intake'])('%s', (name) => {
  const definition = machines[name];
  const tasks = Object.entries(definition.States).filter(([, { Type }]) => Type === 'Task');

  test('is accepted by asl-validator', () => {
    const { isValid, errorsText } = validate(definition);
    expect(isValid, errorsText()).toBe(true);
  });

  test('uses JSONPath only, and has no timeout that could not be caught', () => {
    expect(JSON.stringify(definition)).not.toMatch(/JSONata|\{%|"Assign"/);
    expect(definition.TimeoutSeconds).toBeUndefined();
  });

  test.each(tasks)('gives "%s" a timeout, and a Catch for every error that keeps the state', (_name, task) => {
    expect(task.TimeoutSeconds).toBeGreaterThan(0);
    expect(task.Catch.flatMap(({ ErrorEquals }) => ErrorEquals).slice(-2)).toEqual([
      'States.DataLimitExceeded',
      'States.ALL',
    ]);
    for (const { ResultPath } of task.Catch) expect(['$.error', null]).toContain(ResultPath);
  });

  test('names only errors that exist', () => {
    const rules = tasks.flatMap(([, { Retry = [], Catch }]) => [...Retry, ...Catch]);
    expect(KNOWN_ERRORS).toEqual(expect.arrayContaining(rules.flatMap(({ ErrorEquals }) => ErrorEquals)));
  });
});

describe('from the state that intake seeds, with every task failing', () => {
  const fail = (name, cause) => () => Promise.reject(Object.assign(new Error(cause), { name }));

  async function run({ autoScaling, detail = { LifecycleActionToken: 'token' } }) {
    const { 'event.$': _event, ...seed } = machines.intake.States['Start drain'].Parameters.Input;
    const event = { detail: { AutoScalingGroupName: 'g', LifecycleHookName: 'h', EC2InstanceId: 'i-0a', ...detail } };
    const calls = [];
    const forEachState = (value) =>
      Object.fromEntries(Object.entries(machines.drain.States).map(([n, s]) => [n, value(s)]));
    const overrides = {
      waitTimeOverrides: forEachState(() => 0),
      retryIntervalOverrides: forEachState(() => 0),
      taskResourceLocalHandlers: forEachState(({ Resource }) => (input) => {
        if (Resource.endsWith('lambda:invoke')) return fail('Lambda.Unknown', 'crashed')();
        calls.push({ api: Resource.split(':').at(-1), ...input });
        return autoScaling();
      }),
    };
    const { result } = new StateMachine(machines.drain).run({ ...seed, event }, { overrides });
    return { end: await result.catch((error) => error.cause), calls };
  }

  test('a failing Lambda ends in a completion by token, with heartbeats before it', async () => {
    const { end, calls } = await run({ autoScaling: () => ({}) });
    expect(end).toMatchObject({ name: 'failed', message: expect.stringContaining('Lambda.Unknown') });
    expect(calls.map(({ api }) => api)).toEqual([
      ...Array(15).fill('recordLifecycleActionHeartbeat'),
      'describeTags',
      'completeLifecycleAction',
    ]);
    expect(calls.at(-1)).toMatchObject({ LifecycleActionToken: 'token', LifecycleActionResult: 'CONTINUE' });
    expect(calls.at(-1)).not.toHaveProperty('InstanceId');
  });

  test.each([{}, { LifecycleActionToken: null }])('the calls go by instance id given %j', async (detail) => {
    const { calls } = await run({ autoScaling: () => ({}), detail });
    const ids = calls.filter(({ api }) => api !== 'describeTags').map(({ InstanceId }) => InstanceId);
    expect(new Set(ids)).toEqual(new Set(['i-0a']));
  });

  test.each(['AutoScaling.AutoScalingException', 'AutoScaling.ValidationErrorException'])(
    'a closed action ends as released early, since no pass saw the node, and is completed once, under the name %s',
    async (name) => {
      const cause = 'No active Lifecycle Action found with token token and HookName h (Service: AutoScaling)';
      const { end, calls } = await run({ autoScaling: fail(name, cause) });
      expect(end).toMatchObject({ name: 'released-early' });
      expect(calls.filter(({ api }) => api === 'completeLifecycleAction')).toHaveLength(1);
    },
  );

  test('a completion by instance id is retried only briefly, since a late one could settle a later action', async () => {
    const { calls } = await run({ autoScaling: fail('AutoScaling.AutoScalingException', 'Rate exceeded'), detail: {} });
    expect(calls.filter(({ api }) => api === 'completeLifecycleAction')).toHaveLength(9);
  });

  test('a completion that is always throttled is retried, and ends', async () => {
    const { end, calls } = await run({ autoScaling: fail('AutoScaling.AutoScalingException', 'Rate exceeded') });
    expect(end).toMatchObject({ name: 'failed', message: expect.stringContaining('did not accept') });
    expect(calls.filter(({ api }) => api === 'completeLifecycleAction')).toHaveLength(91);
  });
});

test.each([
  ['the default timeout', [{}], 900],
  ['8 minutes at least', [{ timeout: Duration.seconds(10) }], 480],
  ['the longest timeout of any group', [{}, { timeout: Duration.hours(2) }], 7200],
  [
    'no more than the shortest deadline',
    [{ timeout: NodeLifecycle.UNLIMITED }, { deadline: Duration.minutes(20) }],
    1200,
  ],
])('before the first pass, a Lambda outage is waited out for %s', (_what, drains, secondsLeft) => {
  const { intake } = machinesOf(templateOf({ groups: drains.map((drain, index) => ({ name: `g${index}`, drain })) }));
  expect(intake.States['Start drain'].Parameters.Input.outage.secondsLeft).toBe(secondsLeft);
});
