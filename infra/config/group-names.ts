// The functions learn of existing groups from their environment, and Lambda holds 4 KB of that, measured as JSON.
import type { GroupOptions } from '../options.ts';

/** However little else there is. It keeps the names within IAM's limits too. */
const MOST_CHARACTERS = 2500;
/** Those 4 KB, less 1,300 for the other settings, the cluster's name, the machines' ARNs, the keys and some escapes. */
const SHARED_CHARACTERS = 2800;
/** The escapes that those 1,300 allow for. Each name has two. */
const ALLOWED_ESCAPES = 200;
/** The ARN of one of the user's steps, where it is shorter or not known at synth, and its key. */
const STEP_ARN_CHARACTERS = 130;
const STEP_KEY_CHARACTERS = 20;

/** What shares the environment with the names. In a config that is being checked, any of it may be malformed. */
export interface Neighbours extends Pick<GroupOptions, 'launch'> {
  readonly beforeDrain?: unknown;
  readonly afterDrain?: unknown;
  readonly launchCheck?: unknown;
}

/** A step is an ARN in a config file, and a function in the props. */
function charactersOfStep(step: unknown): number {
  const arn = (step as { functionArn?: unknown }).functionArn ?? step;
  return STEP_KEY_CHARACTERS + Math.max(typeof arn === 'string' ? arn.length : 0, STEP_ARN_CHARACTERS);
}

function roomFor(json: string, { launch, beforeDrain, afterDrain, launchCheck }: Neighbours): number {
  const lists = JSON.stringify([launch?.startupTaints, launch?.requiredLabels]);
  const taken = [
    JSON.stringify(lists).length,
    ...[beforeDrain, afterDrain, launchCheck].filter(Boolean).map(charactersOfStep),
    Math.max(0, JSON.stringify(json).length - json.length - ALLOWED_ESCAPES),
  ].reduce((sum, characters) => sum + characters);
  // Lists that are too long by themselves have a message of their own.
  return Math.min(MOST_CHARACTERS, Math.max(SHARED_CHARACTERS - taken, MOST_CHARACTERS / 4));
}

/** Why the functions cannot be told of all these groups, if they cannot. */
export function groupNamesProblem(names: readonly string[], neighbours: Neighbours): string | undefined {
  const json = JSON.stringify(names);
  const room = roomFor(json, neighbours);
  if (json.length <= room) return undefined;
  return (
    `the names of ${names.length} groups take ${json.length} characters as JSON, and Lambda's 4 KB of environment ` +
    `leaves them ${room}, so use fewer groups or shorter names, or define groups in the CDK app, where they are known by a tag`
  );
}
