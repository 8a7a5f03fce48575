import { beforeAll, describe, expect, test } from 'vitest';
import { ACCOUNT, REGION } from '../../testbed/aws/account.ts';
import { fullMachines } from '../support/full-machines.ts';
import { runProgram } from './program.ts';
import { HOOK_ROUTES } from './routes/hooks.ts';
import { INTAKE_ROUTES } from './routes/intake.ts';
import { INTERRUPTION_ROUTES } from './routes/interruption.ts';
import { NOTIFY_ROUTES } from './routes/notify.ts';
import { ROTATE_ROUTES } from './routes/rotate.ts';

const ROUTES = [...INTAKE_ROUTES, ...HOOK_ROUTES, ...INTERRUPTION_ROUTES, ...ROTATE_ROUTES, ...NOTIFY_ROUTES];
// A stack that names no region has the states of every partition.
const MACHINES = fullMachines();

/** What happens on each route, and what moto says on standard error. */
async function interpret(machines, routes) {
  const starts = routes.map(({ machine, input, script, deliveries }) => ({ machine, input, script, deliveries }));
  const job = JSON.stringify({ account: ACCOUNT, region: REGION, machines, routes: starts });
  const { status, stdout, stderr } = await runProgram('python', ['interpret.py'], job);
  if (status !== 0) throw new Error(`moto could not run the machines:\n${stderr}`);
  return { results: JSON.parse(stdout), complaints: stderr };
}

describe("on moto's interpreter", () => {
  let results;
  let complaints;
  beforeAll(async () => {
    ({ results, complaints } = await interpret(MACHINES, ROUTES));
  });

  test('the parser has no complaint', () => expect([...new Set(complaints.split('\n'))].join('\n')).toBe(''));

  test.each(ROUTES.map((route, index) => [route.title, route, index]))('%s', (_title, route, index) => {
    const { executions, calls } = results[index];
    expect([...new Set(executions.flatMap(({ runtimeErrors }) => runtimeErrors))]).toEqual([]);
    expect(executions).toMatchObject(route.ends);
    for (const [operation, requests] of Object.entries(route.calls)) {
      expect(calls[operation] ?? [], operation).toMatchObject(requests);
    }
  });

  test.each(Object.keys(MACHINES))('some route enters each state of %s', (name) => {
    const executions = results.flatMap((result) => result.executions).filter(({ machine }) => machine === name);
    const entered = new Set(executions.flatMap(({ states }) => states));
    expect(Object.keys(MACHINES[name].States).filter((state) => !entered.has(state))).toEqual([]);
  });

  test.each(['drain', 'launch'])('%s calls CompleteLifecycleAction on every route', (name) => {
    const through = results.filter(({ executions }) => executions.some(({ machine }) => machine === name));
    expect(through).not.toEqual([]);
    expect(through.filter(({ calls }) => !calls.CompleteLifecycleAction)).toEqual([]);
  });
});

test('a hyphen after a dot in an intrinsic function draws a complaint, and starts no interruption', async () => {
  const intake = JSON.parse(JSON.stringify(MACHINES.intake).replaceAll("['instance-id']", '.instance-id'));
  const machines = { intake, interruption: MACHINES.interruption };
  const { results, complaints } = await interpret(machines, INTERRUPTION_ROUTES.slice(0, 1));
  expect(complaints).not.toBe('');
  expect(results[0].executions).toMatchObject([{ machine: 'intake', status: 'FAILED' }]);
});
