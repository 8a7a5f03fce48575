// A group and its instances as data, and the questions that can be asked of them.
import { createHash, randomUUID } from 'node:crypto';
import type { V1Taint } from '@kubernetes/client-node';
import { arn, REGION } from './account.ts';
import type { Hook } from './lifecycle-action.ts';

/** The processes that can be suspended. */
export const PROCESSES = [
  'AddToLoadBalancer',
  'AlarmNotification',
  'AZRebalance',
  'HealthCheck',
  'InstanceRefresh',
  'Launch',
  'ReplaceUnhealthy',
  'ScheduledActions',
  'Terminate',
] as const;

/** How an instance becomes a Node after it starts. Its durations are in milliseconds, and Infinity means never. */
export interface Boot {
  readonly node?: string;
  readonly labels?: Record<string, string>;
  readonly taints?: V1Taint[];
  readonly allocatable?: Readonly<Record<string, string>>;
  readonly joinsAfter?: number;
  readonly readyAfter?: number;
}

/** A warm pool's settings, as the API names them. */
export interface WarmPool {
  readonly MinSize?: number;
  readonly MaxGroupPreparedCapacity?: number;
  readonly PoolState?: string;
  readonly InstanceReusePolicy?: { readonly ReuseOnScaleIn?: boolean };
}

/** A scaling activity, as the API names its fields. */
export interface ScalingActivity {
  readonly ActivityId: string;
  readonly AutoScalingGroupName: string;
  readonly Description: string;
  readonly Cause: string;
  readonly StartTime: Date;
  EndTime?: Date;
  StatusCode: string;
  StatusMessage?: string;
  Progress: number;
}

/** An Auto Scaling group, with a launch template of its own. */
export interface Group {
  readonly name: string;
  readonly arn: string;
  readonly templateId: string;
  /** By name. */
  readonly hooks: Map<string, Hook>;
  readonly tags: Map<string, { readonly value: string; readonly propagates: boolean }>;
  /** Those that have been terminated too. */
  readonly instances: Instance[];
  /** Oldest first. */
  readonly activities: ScalingActivity[];
  /** Of the processes, only Launch and Terminate do anything here. */
  readonly suspended: Set<string>;
  min: number;
  desired: number;
  max: number;
  /** The template's latest version, which is also its default. */
  version: number;
  /** How the group names that version. */
  versionAs: '$Latest' | '$Default' | 'number';
  /** Whether it names its template in a mixed instances policy. */
  mixed: boolean;
  /** Whether its lifecycle policy keeps an instance whose terminate action is abandoned. */
  retain: boolean;
  refreshing: boolean;
  /** Whether the API refuses to terminate an instance that waits at a launch hook. */
  refusesToTerminateLaunching: boolean;
  /** The image that its mixed instances policy's override names. */
  overrideImage?: string;
  /** For the instances that it launches by itself. */
  boot: Boot;
  /** What that was under each earlier version of the template, oldest first. */
  readonly formerBoots: { readonly version: number; readonly boot: Boot }[];
  pool?: WarmPool;
}

/** An EC2 instance in a group or its warm pool. */
export interface Instance {
  readonly id: string;
  readonly group: Group;
  readonly zone: string;
  /** At first, those of its group's tags that propagated when it was launched. */
  readonly tags: Record<string, string>;
  /** Of the launch template. */
  version: number;
  /** Its image, unless that is its template version's. */
  image?: string;
  /** From scale-in. */
  readonly protected: boolean;
  /** When it was last started. */
  launchedAt: number;
  /** Its lifecycle state in Auto Scaling. */
  state: string;
  /** Its state in EC2. */
  power: 'running' | 'stopped' | 'terminated';
  boot: Boot;
  /** A scenario says so only by its warning. */
  spot?: boolean;
}

/** An empty group. Its template is at version 2, so that an instance can be stale from the start. */
export function newGroup(name: string): Group {
  return {
    name,
    arn: arn('autoscaling', `autoScalingGroup:${randomUUID()}:autoScalingGroupName/${name}`),
    templateId: `lt-${createHash('sha256').update(name).digest('hex').slice(0, 17)}`,
    hooks: new Map(),
    tags: new Map(),
    instances: [],
    activities: [],
    suspended: new Set(),
    min: 0,
    desired: 0,
    max: 0,
    version: 2,
    versionAs: '$Latest',
    mixed: false,
    retain: false,
    refreshing: false,
    refusesToTerminateLaunching: false,
    boot: {},
    formerBoots: [],
  };
}

/** A group's tags as a plain map. */
export function tagsOf({ tags }: Group): Record<string, string> {
  return Object.fromEntries([...tags].map(([key, { value }]) => [key, value]));
}

/** Whether it has left its group for good. */
export const isGone = ({ state }: Instance): boolean => state.endsWith('Terminated');
/** Whether it belongs to the warm pool, or is on its way in or out. */
export const isWarm = ({ state }: Instance): boolean => state.startsWith('Warmed:');
/** Whether it rests in the warm pool. */
export const isPooled = ({ state }: Instance): boolean => /^Warmed:(Stopped|Running|Hibernated)$/.test(state);
/** Whether the group's lifecycle policy has kept it. */
export const isRetained = ({ state }: Instance): boolean => state.endsWith(':Retained');
/** Whether it was launched from an older version of the template, or runs another image than the override's. */
export const isStale = ({ version, image, group }: Instance): boolean =>
  version !== group.version || (group.overrideImage !== undefined && image !== group.overrideImage);

/** The image of a version of any template. */
export const imageOfVersion = (version: number): string => `ami-${String(version).padStart(17, '0')}`;

/** The keys of a Boot that something has, and no others. */
export function bootIn({ node, labels, taints, allocatable, joinsAfter, readyAfter }: Boot): Boot {
  const all = Object.entries({ node, labels, taints, allocatable, joinsAfter, readyAfter });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

/** Adds a version to a group's template. Its instances boot as before, but for `changes`. */
export function addVersion(group: Group, changes: Boot): void {
  group.formerBoots.push({ version: group.version++, boot: group.boot });
  group.boot = { ...group.boot, ...bootIn(changes) };
}

/** How an instance boots when its group starts it again: by its own version of the template, with its name and size. */
export function nextBoot({ group, version, boot: { node, allocatable } }: Instance): Boot {
  const { boot } = group.formerBoots.find((former) => former.version >= version) ?? group;
  return { ...boot, ...bootIn({ node, allocatable }) };
}

/** The instances that count toward desired capacity. */
export function capacityOf({ instances }: Group): Instance[] {
  return instances.filter(({ state }) => /^(Pending|InService|ReplacingRootVolume)/.test(state));
}

function sizeOfZone(group: Group): (zone: string) => number {
  const zones = Map.groupBy(capacityOf(group), ({ zone }) => zone);
  return (zone) => zones.get(zone)?.length ?? 0;
}

/** Of the zones that the group has used, the one with the least capacity. */
export function emptiestZone(group: Group): string {
  const size = sizeOfZone(group);
  const zones = new Set(group.instances.map(({ zone }) => zone));
  return [...zones].sort((a, b) => size(a) - size(b))[0] ?? `${REGION}a`;
}

/** The default termination policy: the fullest zone, then the oldest template, then the oldest unprotected instance. */
export function victimOf(group: Group): Instance | undefined {
  const size = sizeOfZone(group);
  return capacityOf(group)
    .filter((instance) => instance.state === 'InService' && !instance.protected)
    .sort((a, b) => size(b.zone) - size(a.zone) || a.version - b.version || a.launchedAt - b.launchedAt)[0];
}
