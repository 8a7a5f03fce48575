import type { AutoScaling } from './auto-scaling.ts';
import { AwsError, type Service } from './service.ts';

/** The EC2 API, over the simulated groups' instances. Its replies use the names on the wire. */
export function ec2Api(autoScaling: AutoScaling): Service {
  function describe(id: string): object {
    const instance = autoScaling.instances.get(id);
    if (!instance) throw new AwsError(400, 'InvalidInstanceID.NotFound', `The instance ID '${id}' does not exist`);
    return {
      instanceId: id,
      instanceState: instance.state === 'Terminated' ? { code: 48, name: 'terminated' } : { code: 16, name: 'running' },
      launchTime: new Date(autoScaling.launchTime(instance)).toISOString(),
      placement: { availabilityZone: instance.zone },
    };
  }

  return {
    DescribeInstances: {
      target: ({ InstanceId }) => (Array.isArray(InstanceId) ? InstanceId.join() : undefined),
      run({ InstanceId }) {
        const ids = Array.isArray(InstanceId) ? InstanceId : [...autoScaling.instances.keys()];
        return { reservationSet: ids.map((id) => ({ instancesSet: [describe(id)] })) };
      },
    },
  };
}
