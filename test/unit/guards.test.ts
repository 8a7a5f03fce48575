// What the testbed's account cannot show. test/scenarios/deployment/ has the rest.
import { EKSClient } from '@aws-sdk/client-eks';
import { beforeEach, expect, test, vi } from 'vitest';
import { instancesNamed } from '../../functions/aws/ec2.ts';
import { groupsTagged, membersOf, readGroup, readGroups } from '../../functions/aws/groups.ts';
import { complete, heartbeat, hooksOf } from '../../functions/aws/lifecycle-action.ts';
import { instancesInWork, runningExecutions } from '../../functions/aws/step-functions.ts';
import { GUARDS, hookName } from '../../functions/contract.ts';
import { guardFor } from '../../functions/deployment/guards.ts';
import { missingRights } from '../../functions/kubernetes/rights.ts';
import { connect } from '../../functions/runtime/connect.ts';

vi.mock('../../functions/aws/ec2.ts');
vi.mock('../../functions/aws/groups.ts');
vi.mock('../../functions/aws/lifecycle-action.ts');
vi.mock('../../functions/aws/step-functions.ts');
vi.mock('../../functions/runtime/connect.ts');
vi.mock('../../functions/kubernetes/rights.ts');
vi.mock('node:timers/promises', () => ({ setTimeout: () => new Promise(setImmediate) }));

const DAY_MS = 86_400_000;
const properties = (...Groups) => ({ ClusterName: 'prod', Groups });
const guard = (kind, ResourceProperties, more) =>
  guardFor({ RequestType: 'Create', ResourceType: GUARDS[kind], ResourceProperties, ...more });
const update = (old, next, more) =>
  guard('preflight', next, { RequestType: 'Update', OldResourceProperties: old, ...more });
const soon = () => AbortSignal.timeout(200);
const groupWith = (state) => ({ name: 'a', tags: {}, instances: [{ id: 'i-0a', state }] });
let cluster;

beforeEach(() => {
  vi.resetAllMocks();
  vi.stubEnv('CLUSTER_NAME', 'prod');
  vi.stubEnv('GROUP_NAMES', '["a"]');
  vi.stubEnv('ROTATE_MACHINE_ARN', 'rotate');
  vi.stubEnv('INTERRUPTION_MACHINE_ARN', 'interruption');
  cluster = { createdAt: new Date(Date.now() - 30 * DAY_MS) };
  vi.spyOn(EKSClient.prototype, 'send').mockImplementation(async () => ({ cluster }));
  connect.mockResolvedValue({ makeApiClient: () => ({ listNode: async () => ({ items: [] }) }) });
  missingRights.mockResolvedValue([]);
  membersOf.mockImplementation(async ({ instances }) => instances);
  readGroups.mockResolvedValue([]);
  runningExecutions.mockResolvedValue([]);
  instancesInWork.mockResolvedValue(new Set());
  hooksOf.mockResolvedValue([]);
});

const OUR_HOOKS = ['launch', 'terminate'].map((transition) => ({ name: hookName('prod', transition) }));

function withOurHooks(...states) {
  hooksOf.mockResolvedValue(OUR_HOOKS);
  for (const state of states) groupsTagged.mockResolvedValueOnce([groupWith(state)]);
  return guard('removal', properties('a')).remove(soon());
}

test('a cluster with no access entries gets the command that changes that', async () => {
  cluster.accessConfig = { authenticationMode: 'CONFIG_MAP' };
  await expect(guard('cluster', properties()).apply(soon())).rejects.toThrow(
    'aws eks update-cluster-config --name prod --access-config authenticationMode=API_AND_CONFIG_MAP',
  );
});

test('a cluster with no Node passes while it is new, and not once it is old', async () => {
  readGroup.mockResolvedValue(groupWith('InService'));
  instancesNamed.mockResolvedValue(new Map([['i-0a', { power: 'on', launchedAt: Date.now() - 3600_000 }]]));
  await expect(guard('preflight', properties('a')).apply(soon())).rejects.toThrow(/no instance of group a \(i-0a\)/);
  cluster.createdAt = new Date(Date.now() - DAY_MS / 2);
  await guard('preflight', properties('a')).apply(soon());
});

test.each([
  ['a new group', properties('a', 'b')],
  ['a new group in the app', { ...properties('a'), AppGroups: '1' }],
  ['another network', { ...properties('a'), Access: ['subnet-1'] }],
])('an update with %s fails, with the cause, while the cluster does not answer', async (_change, next) => {
  connect.mockRejectedValue(new Error('timed out'));
  await expect(update(properties('a'), next).apply(soon())).rejects.toThrow(/timed out.*set `network`/);
});

test('the rollback of a refused update checks nothing', async () => {
  const { physicalId: PhysicalResourceId } = guard('preflight', properties('a', 'b'));
  await update(properties('a'), properties('a', 'b'), { PhysicalResourceId }).apply(soon());
  expect(connect).not.toHaveBeenCalled();
});

const theirs = (name, more) => ({ name, heartbeatSeconds: 300, holdsTerminations: true, ...more });

test("another drainer's terminate hook is warned of, also on an update of a group that has our hooks", async () => {
  hooksOf.mockResolvedValue([theirs(hookName('prod', 'terminate')), theirs('nth', { abandons: true })]);
  const { Warnings } = await update(properties('a'), properties('a')).attributes(soon());
  expect(Warnings).toMatch(
    /hooks: nth on group a \(its default of ABANDON applies after 300 s\)\. .*completes ours.*Moving over/,
  );
});

test("a launch hook, and EKS's own terminate hook, draw no warning", async () => {
  hooksOf.mockResolvedValue([theirs('boot', { holdsTerminations: false }), theirs('Terminate-LC-Hook')]);
  expect(await guard('preflight', properties('a')).attributes(soon())).toEqual({ Warnings: 'None' });
});

test('a group whose hooks cannot be read fails nothing, and hides no other group', async () => {
  hooksOf.mockRejectedValueOnce(new Error('Rate exceeded')).mockResolvedValue([theirs('nth')]);
  const { Warnings } = await guard('preflight', properties('a', 'b')).attributes(soon());
  expect(Warnings).toMatch(/nth on group b\..*Could not look for other tools' hooks on group a/);
});

test('a group that is gone is dropped at once', async () => {
  await update(properties('a', 'b'), properties('a')).apply(soon());
  await guard('removal', properties('a', 'b')).remove(soon());
  expect(readGroups.mock.calls.map(([names]) => names)).toEqual([['b'], ['b']]);
  expect(groupsTagged).not.toHaveBeenCalled();
});

test.each(['Terminating', 'Warmed:Terminating', 'ReplacingRootVolume'])(
  'an instance in %s, whose drain comes next, counts as draining',
  async (state) => {
    await expect(withOurHooks(state)).rejects.toThrow(/drain is open on i-0a/);
  },
);

test.each(['Terminating:Wait', 'Warmed:Pending:Wait', 'Warmed:Terminating:Wait', 'ReplacingRootVolume:Wait'])(
  'an instance in %s counts as draining while our action is open, and not while it is another hook that holds it',
  async (state) => {
    heartbeat.mockResolvedValue(true);
    await expect(withOurHooks(state)).rejects.toThrow(/drain is open on i-0a/);
    heartbeat.mockResolvedValue(false);
    await withOurHooks(state);
  },
);

test('a launch that has not reached the hook yet is waited for, and continued', async () => {
  await withOurHooks('Pending', 'Pending:Wait');
  expect(complete).toHaveBeenCalledExactlyOnceWith(
    { group: 'a', hook: hookName('prod', 'launch'), instanceId: 'i-0a' },
    expect.anything(),
  );
});

test('removal is refused while Auto Scaling cannot be read', async () => {
  groupsTagged.mockRejectedValue(new Error('Rate exceeded'));
  await expect(withOurHooks()).rejects.toThrow(/Could not tell whether a drain is open \(Rate exceeded\)/);
});

test.each([
  ['is uncordoned when it has lost our hooks', false, {}, [false]],
  ['stays cordoned while it has them', true, {}, []],
  ['is left to a rotation that still holds it', false, { 'eks-node-lifecycle/rotation': 'execution' }, []],
])('the pooled Node of a group that the app defines %s', async (_title, hooked, tags, patches) => {
  const node = {
    metadata: { name: 'a', annotations: { 'eks-node-lifecycle/cordoned': '2026-01-01T00:00:00Z' } },
    spec: { providerID: 'aws:///us-east-1a/i-0a', unschedulable: true },
  };
  const patchNode = vi.fn(async () => ({ metadata: { name: 'a' } }));
  connect.mockResolvedValue({
    makeApiClient: () => ({
      listNode: async () => ({ items: [node] }),
      patchNode,
      listPodForAllNamespaces: async () => ({ items: [] }),
    }),
  });
  instancesNamed.mockResolvedValue(new Map([['i-0a', { power: 'off', group: 'a' }]]));
  readGroup.mockResolvedValue({ ...groupWith('Warmed:Stopped'), tags });
  hooksOf.mockResolvedValue(hooked ? OUR_HOOKS : []);
  await guard('preflight', { ...properties(), AppGroups: '1' }).remove(soon());
  expect(patchNode.mock.calls.map(([{ body }]) => body.spec.unschedulable)).toEqual(patches);
});
