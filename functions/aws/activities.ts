import * as asg from '@aws-sdk/client-auto-scaling';
import { type Activity, LONGEST_HOLD_SECONDS } from '../model/index.ts';
import { autoScaling } from './groups.ts';

type Query = asg.DescribeScalingActivitiesType;

/** Before its hook, an instance may spend an hour leaving the load balancers that are attached to its group. */
const OLDEST_OPEN_MS = (LONGEST_HOLD_SECONDS + 3600) * 1000;

function toActivity(activity: asg.Activity): Activity {
  const { ActivityId: id = '', Description: description = '', StartTime, EndTime, StatusCode } = activity;
  return {
    id,
    instanceId: /\bi-[0-9a-z]+/.exec(description)?.[0],
    description,
    startedAt: StartTime?.getTime() ?? 0,
    ended: Boolean(EndTime),
    endedAt: EndTime?.getTime(),
    // Only the message tells this from a launch that a scale-in cancelled.
    abandoned: description.startsWith('Launching') && /abandon/i.test(activity.StatusMessage ?? ''),
    succeeded: StatusCode === 'Successful',
  };
}

/** They come newest first, so the paging stops at the first page that ends before `since`. */
async function describe(query: Query, since: number, abortSignal: AbortSignal): Promise<Activity[]> {
  const activities: Activity[] = [];
  for await (const page of asg.paginateDescribeScalingActivities({ client: autoScaling }, query, { abortSignal })) {
    activities.push(...(page.Activities ?? []).map(toActivity));
    if ((activities.at(-1)?.startedAt ?? since) < since) break;
  }
  return activities;
}

/** A group's activities that have not ended, newest first. */
export async function openActivities(group: string, now: number, signal: AbortSignal): Promise<Activity[]> {
  const recent = await describe({ AutoScalingGroupName: group }, now - OLDEST_OPEN_MS, signal);
  return recent.filter(({ ended }) => !ended).sort((a, b) => b.startedAt - a.startedAt);
}

/** A group's activities since a time, and perhaps some older ones. */
export function activitiesSince(group: string, since: number, signal: AbortSignal): Promise<Activity[]> {
  return describe({ AutoScalingGroupName: group }, since, signal);
}

/** By instance, when it was last drawn from a group's warm pool, for those drawn since a time. */
export async function drawsSince(group: string, since: number, signal: AbortSignal): Promise<Map<unknown, number>> {
  const recent = await describe({ AutoScalingGroupName: group }, since, signal);
  const draws = recent.filter((it) => it.startedAt >= since && /^Launching .* from warm pool/.test(it.description));
  return new Map(draws.reverse().map(({ instanceId, startedAt }) => [instanceId, startedAt]));
}

/** Whether an activity is known to be over. */
export async function hasEnded(group: string, activityId: string, signal: AbortSignal): Promise<boolean> {
  const activities = await describe({ AutoScalingGroupName: group, ActivityIds: [activityId] }, 0, signal);
  return activities.some(({ id, ended }) => id === activityId && ended);
}

/** Whether an earlier termination of an instance ended in its being retained. Activities are kept for six weeks. */
export async function wasRetained(group: string, instanceId: string, signal: AbortSignal): Promise<boolean> {
  const query = { AutoScalingGroupName: group, Filters: [{ Name: 'Status', Values: ['Cancelled'] }] };
  const cancelled = await describe(query, 0, signal);
  return cancelled.some((past) => past.instanceId === instanceId && !past.description.startsWith('Launching'));
}
