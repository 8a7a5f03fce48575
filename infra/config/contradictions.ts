// Rules between keys. They run beside the rules for single keys, so any value here may be absent or malformed.
import { Duration, Token } from 'aws-cdk-lib';
import { DEFAULT_SETTINGS } from '../../functions/contract.ts';
import type { GroupOptions } from '../options.ts';
import type { GroupEntry } from '../props.ts';
import { hookMetadata, withOptions } from '../settings.ts';
import type { WorkloadRule } from '../workload-rule.ts';
import { groupNamesProblem, type Neighbours } from './group-names.ts';
import { unreachableRules } from './reachable.ts';
import { inEntry } from './tag-entries.ts';
import { UNLIMITED } from './values.ts';

/** CloudFormation's limit on a hook's NotificationMetadata. */
const METADATA_CHARACTERS = 1023;

/** A config file or the construct's props. */
interface Whole extends GroupOptions, Neighbours {
  readonly groups?: GroupEntry[];
  readonly workloads?: WorkloadRule[];
}

/** Keys that cannot all hold, and the one at which to say so. */
export interface Contradiction {
  readonly path: (string | number)[];
  readonly message: string;
}

function timeoutPastDeadline({ drain }: GroupOptions, inherited: GroupOptions): Contradiction[] {
  const [timeout, deadline] = [drain?.timeout, drain?.deadline ?? inherited.drain?.deadline];
  if (!(timeout instanceof Duration && deadline instanceof Duration)) return [];
  if (timeout.toSeconds() === UNLIMITED.toSeconds() || timeout.toSeconds() <= deadline.toSeconds()) return [];
  const message =
    `${timeout.toHumanString()} is longer than the deadline, ${deadline.toHumanString()}. ` +
    'Shorten it, write unlimited, or raise the deadline';
  return [{ path: ['drain', 'timeout'], message }];
}

function poolAboveItsLimit({ warmPool }: GroupOptions): Contradiction[] {
  const [minSize, maxPrepared] = [warmPool?.minSize, warmPool?.maxPrepared];
  if (typeof minSize !== 'number' || typeof maxPrepared !== 'number') return [];
  if (Token.isUnresolved(maxPrepared) || maxPrepared >= minSize) return [];
  const message = `${maxPrepared} is less than minSize, ${minSize}. Raise it, or leave it out`;
  return [{ path: ['warmPool', 'maxPrepared'], message }];
}

function metadataTooLong({ launch }: GroupOptions, inherited: GroupOptions): Contradiction[] {
  if (!launch?.startupTaints && !launch?.requiredLabels) return [];
  const { startupTaints, requiredLabels } = launch;
  const lists = {
    startupTaints: startupTaints ?? inherited.launch?.startupTaints,
    requiredLabels: requiredLabels ?? inherited.launch?.requiredLabels,
  };
  const message = metadataProblem(hookMetadata(withOptions(DEFAULT_SETTINGS, { launch: lists })));
  return message ? [{ path: ['launch'], message }] : [];
}

/** Why a hook cannot carry this metadata, if it cannot. */
export function metadataProblem(metadata: string): string | undefined {
  if (metadata.length <= METADATA_CHARACTERS) return undefined;
  return (
    `the settings take ${metadata.length} characters, and a hook carries at most ${METADATA_CHARACTERS}. ` +
    'Shorten startupTaints or requiredLabels, or move those checks to a launchCheck function'
  );
}

/** The contradictions in one group's options, or in the settings for all groups. */
export function inOptions(options: GroupOptions, inherited: GroupOptions = {}): Contradiction[] {
  return [
    ...timeoutPastDeadline(options, inherited),
    ...poolAboveItsLimit(options),
    ...metadataTooLong(options, inherited),
  ];
}

/** The contradictions in a whole config. */
export function inConfig(config: Whole): Contradiction[] {
  const groups = Array.isArray(config.groups) ? config.groups : [];
  const names = groups.map((group) => group?.name);
  const inGroups = groups.flatMap((group, index) => {
    const found = [...inOptions(group ?? {}, config), ...inEntry(group, groups.slice(0, index))];
    if (typeof group?.name === 'string' && names.indexOf(group.name) !== index) {
      found.push({ path: [], message: `${group.name} is listed twice` });
    }
    return found.map(({ path, message }) => ({ path: ['groups', index, ...path], message }));
  });
  const message = groupNamesProblem(
    names.filter((name) => name !== undefined),
    config,
  );
  return [
    ...inOptions(config),
    ...inGroups,
    ...unreachableRules(config.workloads),
    ...(message ? [{ path: ['groups'], message }] : []),
  ];
}
