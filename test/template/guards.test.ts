import { expect, test } from 'vitest';
import { GUARDS } from '../../functions/contract.ts';
import { createdBefore, GROUP, HOOK, idsOf, newGroup, POOL, responderIds } from '../support/groups.ts';
import { resourcesOf, templateOf } from '../support/template.ts';

const template = templateOf(
  { groups: [{ name: 'b' }, { name: 'a', warmPool: { minSize: 1 } }] },
  (lifecycle, stack) => {
    const group = newGroup(stack);
    lifecycle.addAutoScalingGroup(group);
    // A careful user may add this, and it must make no cycle.
    group.node.addDependency(lifecycle);
  },
);
const ids = (...types) => types.flatMap((type) => idsOf(template, type));

test.each([
  ["the access entries come after the cluster's check", ids('AWS::EKS::AccessEntry'), ids(GUARDS.cluster)],
  ['the preflight comes after the responder', ids(GUARDS.preflight), responderIds(template)],
  ['hooks, pools and groups come after the preflight', ids(HOOK, POOL, GROUP), ids(GUARDS.preflight)],
  ['the last check is deleted after the pools', ids(POOL), ids(GUARDS.lastCheck)],
  ['the last check is deleted before the hooks', ids(GUARDS.lastCheck), ids(HOOK)],
  ['the removal guard is deleted before hooks and pools', ids(GUARDS.removal), ids(HOOK, POOL)],
  [
    "the guards' rights outlast the preflight",
    ids(GUARDS.preflight),
    ids('AWS::IAM::Policy').filter((id) => /SpotDrains|DrainerRoleClusterprod|SweeperExecutions/.test(id)),
  ],
  ["the app's groups are gone, with their drains, before the removal guard asks", ids(GROUP), ids(GUARDS.removal)],
])('%s', (_title, later, earlier) => {
  expect(later.length * earlier.length).toBeGreaterThan(0);
  for (const id of later) expect(createdBefore(template, id)).toEqual(expect.arrayContaining(earlier));
});

test('the guards share one function, under the role that the cluster knows', () => {
  const tokens = Object.values(GUARDS).map((type) => resourcesOf(template, type)[0].ServiceToken);
  const functions = resourcesOf(template, 'AWS::Lambda::Function');
  const entry = resourcesOf(template, 'AWS::EKS::AccessEntry').find(({ KubernetesGroups }) => KubernetesGroups);
  expect(new Set(tokens).size).toBe(1);
  expect(functions.find(({ id }) => tokens[0].endsWith(id)).Role).toBe(entry.PrincipalArn);
});

test('a change of settings, or of the order of groups, runs no guard', () => {
  const guardsOf = (props) => Object.values(GUARDS).map((type) => resourcesOf(templateOf(props), type));
  expect(guardsOf({ groups: [{ name: 'b' }, { name: 'a' }], launch: { enabled: false } })).toEqual(
    guardsOf({ groups: [{ name: 'a' }, { name: 'b' }] }),
  );
});

test("the longest settings and the most names that synth allows fit Lambda's 4 KB of environment", () => {
  const step = { functionArn: `arn:aws:lambda:us-east-1:111122223333:function:${'f'.repeat(64)}` };
  const launch = { startupTaints: Array.from({ length: 12 }, (_, index) => `${index}`.padEnd(55, 't')) };
  const props = (length) => ({
    launch,
    beforeDrain: step,
    afterDrain: step,
    launchCheck: step,
    groups: Array.from({ length }, (_, index) => ({ name: `${index}`.padEnd(20, 'g') })),
  });
  expect(() => templateOf(props(71))).toThrow(/4 KB/);
  for (const { Environment } of resourcesOf(templateOf(props(70)), 'AWS::Lambda::Function'))
    expect(JSON.stringify(Environment.Variables).length).toBeLessThan(4096);
});
