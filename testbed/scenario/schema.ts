import { z } from 'zod';
import type { WarningRecord } from '../report/report.ts';
import { durationMs } from './duration.ts';
import { expectations } from './expectations.ts';
import { classicLoadBalancers, groups, instances, otherHook, targetGroups, userFunction } from './inventory.ts';
import { manifestsIn } from './manifests.ts';
import { releaseName, type StackSource } from './release.ts';
import { stepsIn } from './steps.ts';

/** The keys of a scenario whose file is in `folder`. */
export function scenarioIn(folder: string) {
  return z.strictObject({
    description: z.string().optional(),
    release: releaseName,
    startsAt: z.iso
      .datetime({ offset: true, error: 'must be a time with a zone, such as 2027-03-28T00:30:00Z' })
      .transform((text) => Date.parse(text))
      .optional(),
    config: z.unknown().default({ clusterName: 'demo', groups: ['workers'] }),
    instances: instances.default([]),
    groups: groups.default([]),
    functions: z.array(userFunction).default([]),
    accessEntryDelay: durationMs.default(0),
    otherHooks: z.array(otherHook).default([]),
    manifests: manifestsIn(folder).default([]),
    targetGroups: targetGroups.default([]),
    classicLoadBalancers: classicLoadBalancers.default([]),
    timeline: stepsIn(folder).default([]),
    until: durationMs.optional(),
    patience: durationMs.default(50 * 3600_000),
    expect: expectations.default({}),
  });
}

/** A scenario that has been checked. Its durations are in milliseconds, and its timeline is in order. */
export type Scenario = Omit<z.infer<ReturnType<typeof scenarioIn>>, 'config' | 'release'> &
  StackSource & {
    /** The group of an instance that names none. */
    readonly firstGroup: string;
    /** What reading its manifests has shown. */
    readonly warnings: readonly WarningRecord[];
  };
