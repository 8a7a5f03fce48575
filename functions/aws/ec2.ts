import { DescribeInstancesCommand, EC2Client } from '@aws-sdk/client-ec2';
import { CLIENT_CONFIG } from './client-config.ts';

const client = new EC2Client(CLIENT_CONFIG);

/** When an instance was launched, in epoch milliseconds, or undefined unless it is booting or running. */
export async function runningSince(instanceId: string, abortSignal: AbortSignal): Promise<number | undefined> {
  try {
    const reply = await client.send(new DescribeInstancesCommand({ InstanceIds: [instanceId] }), { abortSignal });
    const instance = reply.Reservations?.[0]?.Instances?.[0];
    const state = instance?.State?.Name;
    return state === 'running' || state === 'pending' ? instance?.LaunchTime?.getTime() : undefined;
  } catch (error) {
    if (error instanceof Error && error.name === 'InvalidInstanceID.NotFound') return undefined;
    throw error;
  }
}
