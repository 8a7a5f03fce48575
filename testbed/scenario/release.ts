// The key `release`, at the top of a scenario and beside a deploy step.
import { type Document, visit } from 'yaml';
import { z } from 'zod';
import { type Config, parseConfig } from '../../infra/config/schema.ts';

/** A commit whose stack is deployed in place of the working tree's. */
export interface Release {
  /** The commit, as the scenario names it. */
  readonly name: string;
  /** As the scenario wrote it. Only the release's own schema may judge it. */
  readonly config: unknown;
}

/** What one deployment is made from. With a release, `config` has only the names of the cluster and its groups. */
export interface StackSource {
  readonly config: Config;
  readonly release?: Release;
}

const NOT_A_COMMIT = 'must name a commit, such as "0129088"';

/** The value of the key. A number is refused, since its leading zeros are lost. */
export const releaseName: z.ZodType<string | undefined> = z
  .string(NOT_A_COMMIT)
  .regex(/^[^\s\p{Cc}]+$/u, NOT_A_COMMIT)
  .optional();

const field = (value: unknown, key: string): unknown => Reflect.get(Object(value), key);

/** What the testbed must know of a config to set up the account. */
function namesIn(config: unknown): unknown {
  const groups = field(config, 'groups');
  return {
    clusterName: field(config, 'clusterName'),
    groups: Array.isArray(groups) ? groups.map((group) => field(group, 'name') ?? group) : groups,
  };
}

/** Checks the config of one deployment, as far as the working tree can. `subject` names it in messages. */
export function stackSource(config: unknown, name: string | undefined, subject: string): StackSource {
  if (name === undefined) return { config: parseConfig(config, subject) };
  return { config: parseConfig(namesIn(config), subject), release: { name, config } };
}

/** The maps of a scenario that may have the key. */
function holdersIn(scenario: unknown): unknown[] {
  return [scenario, field(scenario, 'timeline')].flat();
}

/** A scenario file's contents, with each release as it was typed. YAML reads 0129088 and 1234e56 as numbers. */
export function withReleasesAsTyped(document: Document): unknown {
  const scenario: unknown = document.toJS();
  // A second reading of the whole file, because the value may come through an alias or a merge key.
  const literal = document.clone();
  visit(literal, {
    Scalar(key, node) {
      if (key !== 'key' && typeof node.value === 'number') node.value = node.source;
    },
  });
  const typed = holdersIn(literal.toJS());
  for (const [index, holder] of holdersIn(scenario).entries()) {
    if (typeof field(holder, 'release') === 'number') Object(holder).release = field(typed[index], 'release');
  }
  return scenario;
}
