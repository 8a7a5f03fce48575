// What a rotation meets in a group: protection, overrides, refusals and new templates.
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EC2 } from '@aws-sdk/client-ec2';
import { expect, test } from 'vitest';
import { addVersion, capacityOf, isStale } from '../../testbed/aws/group.ts';
import { addHooks, openAccount } from './account.ts';

const AutoScalingGroupName = 'g';

async function withGroup(settings, ...instances) {
  const { autoScaling, client } = await openAccount();
  const group = Object.assign(autoScaling.group('g'), { max: 9 }, settings);
  addHooks(group);
  for (const instance of instances) autoScaling.add({ ...instance, group: 'g' });
  const api = client(AutoScaling);
  return {
    autoScaling,
    group,
    api,
    ec2: client(EC2),
    desire: (DesiredCapacity) => api.setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity }),
    described: async () => (await api.describeAutoScalingGroups({})).AutoScalingGroups[0],
  };
}

test('scale-in leaves protected instances, and raising desired capacity up to them launches nothing', async () => {
  const instances = [{ id: 'i-0a', protected: true }, { id: 'i-0b', protected: true }, { id: 'i-0c' }];
  const { group, desire, described } = await withGroup({}, ...instances);
  await desire(1);
  await desire(2);
  expect((await described()).Instances).toMatchObject([
    { LifecycleState: 'InService', ProtectedFromScaleIn: true },
    { LifecycleState: 'InService', ProtectedFromScaleIn: true },
    { LifecycleState: 'Terminating:Wait', ProtectedFromScaleIn: false },
  ]);
  await desire(3);
  expect(capacityOf(group)).toHaveLength(3);
});

test("new instances run an override's image, and Auto Scaling gives no image that came from a template", async () => {
  const instances = [
    { id: 'i-0a', image: 'ami-0a' },
    { id: 'i-0b', stale: true },
  ];
  const { group, ec2, desire, described } = await withGroup({ mixed: true, overrideImage: 'ami-0b' }, ...instances);
  await desire(3);
  const { MixedInstancesPolicy, Instances } = await described();
  expect(MixedInstancesPolicy.LaunchTemplate.Overrides).toMatchObject([{ ImageId: 'ami-0b' }]);
  expect(Instances.map(({ ImageId }) => ImageId)).toEqual(['ami-0a', undefined, 'ami-0b']);
  const { Reservations } = await ec2.describeInstances({});
  expect(Reservations.map((it) => it.Instances[0].ImageId)).toEqual(['ami-0a', 'ami-00000000000000001', 'ami-0b']);
  expect(group.instances.map(isStale)).toEqual([true, true, false]);
});

test.each([
  [false, 'Terminating:Wait', undefined],
  [true, 'Pending:Wait', 'ScalingActivityInProgressFault'],
])('with refusesToTerminateLaunching %s, a terminated launch is in %s', async (refuses, state, error) => {
  const { api, group, desire } = await withGroup({ refusesToTerminateLaunching: refuses });
  await desire(1);
  const [instance] = group.instances;
  const { name } = await api
    .terminateInstanceInAutoScalingGroup({ InstanceId: instance.id, ShouldDecrementDesiredCapacity: true })
    .catch((failure) => failure);
  expect([instance.state, name, group.desired]).toEqual([state, error, Number(refuses)]);
});

test('the activity of an abandoned launch is cancelled, and says why', async () => {
  const { api, group, desire } = await withGroup({});
  await desire(1);
  const [{ id: InstanceId }] = group.instances;
  const action = { AutoScalingGroupName, LifecycleHookName: 'launch', InstanceId };
  await api.completeLifecycleAction({ ...action, LifecycleActionResult: 'ABANDON' });
  const Filters = [{ Name: 'Status', Values: ['Cancelled'] }];
  expect((await api.describeScalingActivities({ AutoScalingGroupName, Filters })).Activities).toMatchObject([
    {
      Description: `Launching a new EC2 instance: ${InstanceId}`,
      StatusMessage: expect.stringMatching(/was abandoned: Lifecycle Action Completed with ABANDON Result$/),
      EndTime: expect.any(Date),
    },
  ]);
});

test('a new template changes how new instances boot, and not one that was warm before it', async () => {
  const boot = { labels: { pool: 'api' }, joinsAfter: 5000 };
  const { group, desire } = await withGroup({ boot }, { id: 'i-0a', warm: true });
  addVersion(group, { labels: {} });
  await desire(2);
  expect(group.instances.map((instance) => instance.boot)).toEqual([boot, { labels: {}, joinsAfter: 5000 }]);
});

test('a group launches nothing while Launch is suspended, and catches up when it is resumed', async () => {
  const { api, group, desire, described } = await withGroup({});
  await api.suspendProcesses({ AutoScalingGroupName, ScalingProcesses: ['Launch', 'AZRebalance'] });
  await desire(1);
  expect(group.instances).toEqual([]);
  await api.resumeProcesses({ AutoScalingGroupName, ScalingProcesses: ['Launch'] });
  expect(await described()).toMatchObject({ SuspendedProcesses: [{ ProcessName: 'AZRebalance' }], Instances: [{}] });
});
