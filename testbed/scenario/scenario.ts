import { dirname } from 'node:path';
import { z } from 'zod';
import { InputError, parseInput } from '../../infra/config/input-error.ts';
import { readYamlFile } from '../../infra/config/yaml-file.ts';
import { contradictions } from './contradictions.ts';
import { durationMs } from './duration.ts';
import { expectations } from './expectations.ts';
import { classicLoadBalancers, group, instances, otherHook, targetGroups, userFunction } from './inventory.ts';
import { manifestsIn } from './manifests.ts';
import { releaseName, type StackSource, stackSource, withReleasesAsTyped } from './release.ts';
import { stepsIn } from './steps.ts';

function scenarioIn(folder: string) {
  return z.strictObject({
    description: z.string().optional(),
    release: releaseName,
    config: z.unknown().default({ clusterName: 'demo', groups: ['workers'] }),
    instances: instances.default([]),
    groups: z.array(group).default([]),
    functions: z.array(userFunction).default([]),
    accessEntryDelay: durationMs.default(0),
    otherHooks: z.array(otherHook).default([]),
    manifests: manifestsIn(folder).default([]),
    targetGroups: targetGroups.default([]),
    classicLoadBalancers: classicLoadBalancers.default([]),
    timeline: stepsIn(folder).default([]),
    until: durationMs.optional(),
    expect: expectations.default({}),
  });
}

/** A scenario that has been checked. Its durations are in milliseconds, and its timeline is in order. */
export type Scenario = Omit<z.infer<ReturnType<typeof scenarioIn>>, 'config' | 'release'> &
  StackSource & {
    /** The group of an instance that names none. */
    readonly firstGroup: string;
  };

/** Checks a scenario. `path` names it in messages, and the files that it refers to are beside it. */
export function parseScenario(input: unknown, path: string): Scenario {
  const { config, release, ...parsed } = parseInput(scenarioIn(dirname(path)), input, path);
  const source = stackSource(config, release, `the config in ${path}`);
  const timeline = parsed.timeline.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const scenario = { ...parsed, ...source, timeline, firstGroup: source.config.groups?.[0]?.name ?? 'workers' };
  const problems = contradictions(scenario);
  if (problems.length > 0) throw InputError.listing(path, problems);
  return scenario;
}

/** Reads and checks a scenario file. */
export function loadScenario(path: string): Scenario {
  return parseScenario(readYamlFile(path, { convert: withReleasesAsTyped }), path);
}
