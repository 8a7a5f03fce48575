import { dirname } from 'node:path';
import { InputError, parseInput } from '../../infra/config/input-error.ts';
import { readYamlFile } from '../../infra/config/yaml-file.ts';
import { contradictions } from './contradictions.ts';
import { oversightsIn } from './oversights.ts';
import { stackSource, withReleasesAsTyped } from './release.ts';
import { type Scenario, scenarioIn } from './schema.ts';

/** Checks a scenario. `path` names it in messages, and the files that it refers to are beside it. */
export function parseScenario(input: unknown, path: string): Scenario {
  const { config, release, ...parsed } = parseInput(scenarioIn(dirname(path)), input, path);
  const source = stackSource(config, release, `the config in ${path}`);
  const timeline = parsed.timeline.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const scenario = {
    ...parsed,
    ...source,
    timeline,
    firstGroup: source.config.groups?.find(({ name }) => name)?.name ?? 'workers',
    warnings: oversightsIn((input as { manifests?: unknown[] }).manifests ?? [], parsed.manifests, dirname(path)),
  };
  const problems = contradictions(scenario);
  if (problems.length > 0) throw InputError.listing(path, problems);
  return scenario;
}

/** Reads and checks a scenario file. */
export function loadScenario(path: string): Scenario {
  return parseScenario(readYamlFile(path, { convert: withReleasesAsTyped }), path);
}
