// The events that start a drain or a launch. An execution keeps its own, whole.
import * as z from 'zod/mini';
import type { LifecycleAction, State } from '../model/index.ts';

/** A token that no action has. */
const NO_ACTION = '00000000-0000-0000-0000-000000000000';

const text = z.nullish(z.string());
const schema = z.looseObject({
  time: text,
  detail: z.looseObject({
    AutoScalingGroupName: z.string(),
    LifecycleHookName: z.string(),
    EC2InstanceId: z.string(),
    LifecycleActionToken: text,
    NotificationMetadata: text,
    Origin: text,
    Destination: text,
    /** Only in an event that the sweeper made. */
    ActivityId: text,
  }),
});

const spotWarning = z.object({ time: text, detail: z.object({ 'instance-id': z.string() }) });

/** A lifecycle event as Auto Scaling sends it, or as the sweeper makes it. */
export type RawLifecycleEvent = z.infer<typeof schema>;

/** What a lifecycle event says. Origin and destination are `EC2`, `AutoScalingGroup` or `WarmPool`; old events lack them. */
export interface LifecycleEvent {
  readonly action: LifecycleAction;
  readonly metadata?: string;
  readonly startedAt: number;
  readonly origin?: string;
  readonly destination?: string;
}

/** An event's time. Nothing can have happened after our first pass, whatever the event says. */
function startOf(time: string | null | undefined, firstPassAt: number): number {
  return Math.min(Date.parse(time ?? '') || Infinity, firstPassAt);
}

/** Reads a lifecycle event. */
export function readLifecycleEvent(event: unknown, firstPassAt: number): LifecycleEvent {
  const { time, detail } = schema.parse(event);
  return {
    action: {
      group: detail.AutoScalingGroupName,
      hook: detail.LifecycleHookName,
      instanceId: detail.EC2InstanceId,
      token: detail.LifecycleActionToken ?? undefined,
      activityId: detail.ActivityId ?? undefined,
    },
    metadata: detail.NotificationMetadata ?? undefined,
    startedAt: startOf(time, firstPassAt),
    origin: detail.Origin ?? undefined,
    destination: detail.Destination ?? undefined,
  };
}

/** Reads a Spot warning, if that is what the event is. */
export function readSpotWarning(event: unknown, firstPassAt: number): { id: string; startedAt: number } | undefined {
  const warning = spotWarning.safeParse(event).data;
  return warning && { id: warning.detail['instance-id'], startedAt: startOf(warning.time, firstPassAt) };
}

/** Every route ends in a completion, and one by instance id would settle the instance's next action. This disarms it. */
export function withActionClosed(state: State): State {
  const event = schema.safeParse(state.event).data;
  if (!event || event.detail.LifecycleActionToken) return state;
  return { ...state, event: { ...event, detail: { ...event.detail, LifecycleActionToken: NO_ACTION } } };
}
