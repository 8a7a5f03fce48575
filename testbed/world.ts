import type { Faults } from './faults.ts';
import type { Recorder } from './report/recorder.ts';
import type { Activity } from './time/activity.ts';

/** What every simulated part shares. They share the clock too, through `Date` and `setTimeout`. */
export interface World {
  readonly activity: Activity;
  readonly faults: Faults;
  readonly recorder: Recorder;
}
