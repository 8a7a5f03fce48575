// The few facts that decisions need about Auto Scaling and EC2. Times are epoch milliseconds.
import type { Transition } from '../contract.ts';

/** What instances are launched from. */
export interface Source {
  /** A launch template's id and name, of which AWS may give either. */
  readonly templateId?: string;
  readonly templateName?: string;
  /** A number, `$Latest` or `$Default`. */
  readonly version?: string;
  /** A launch configuration's name, where there is no template. */
  readonly configuration?: string;
}

/** An instance of a group or of its warm pool. */
export interface Member {
  readonly id: string;
  /** Its lifecycle state, such as `InService`. */
  readonly state: string;
  readonly zone?: string;
  readonly type?: string;
  readonly source?: Source;
  /** Auto Scaling gives it only for an image that an override or a new root volume brought. */
  readonly image?: string;
  readonly isProtected?: boolean;
}

/** An Auto Scaling group. */
export interface Group {
  readonly name: string;
  readonly desired: number;
  readonly min: number;
  readonly max: number;
  /** Warm instances may or may not be among them. */
  readonly instances: readonly Member[];
  readonly hasWarmPool: boolean;
  /** Whether its lifecycle policy keeps an instance whose terminate action is abandoned. */
  readonly retainsAbandoned: boolean;
  readonly tags: Readonly<Record<string, string | undefined>>;
  readonly source: Source;
  /** Of its mixed instances policy. One without a type selects by attributes. */
  readonly overrides: readonly { readonly type?: string; readonly source?: Source; readonly image?: string }[];
  /** The zones that it launches in. */
  readonly zones: readonly string[];
  /** Whether its capacity is counted in anything but instances. */
  readonly weighted: boolean;
  /** The names of its suspended processes. */
  readonly suspended: readonly string[];
}

/** A group's source and overrides, with every version a number. */
export type Template = Pick<Group, 'source' | 'overrides'>;

/** An instance as EC2 sees it. */
export interface Instance {
  /** `on` is booting or running. */
  readonly power: 'on' | 'off' | 'terminated';
  /** When it was last started, to the second. */
  readonly launchedAt: number;
  /** The name of its group, which Auto Scaling may not give for a warm instance. */
  readonly group?: string;
  readonly tags?: Group['tags'];
  readonly privateDnsName?: string;
  readonly vpcId?: string;
  readonly isSpot?: boolean;
  readonly image?: string;
}

/** One instance's wait at one hook. */
export interface LifecycleAction {
  readonly group: string;
  readonly hook: string;
  readonly instanceId: string;
  readonly token?: string;
  /** What stands in for the token of an action that the sweeper adopted. */
  readonly activityId?: string;
}

/** A hook as it really is. Someone may have changed it since the deployment. */
export interface Hook {
  readonly name: string;
  readonly heartbeatSeconds: number;
  readonly globalSeconds: number;
  readonly metadata?: string;
  readonly holdsTerminations?: boolean;
  /** Its default result is ABANDON. */
  readonly abandons?: boolean;
}

/** Those of our two hooks that a group has. */
export type OurHooks = Partial<Record<Transition, Hook>>;

/** One move of one instance. It is the only record of when a lifecycle action began. */
export interface Activity {
  readonly id: string;
  readonly instanceId?: string;
  readonly description: string;
  readonly startedAt: number;
  readonly ended: boolean;
  readonly endedAt?: number;
  /** It is a launch that a hook abandoned. */
  readonly abandoned?: boolean;
  readonly succeeded?: boolean;
}
