import { ENV, type Settings, type UserSteps } from '../model/index.ts';
import { parseSettings } from '../state/settings.ts';

/** The value of an environment variable that the construct or Lambda sets. */
export function environment(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`The function's environment variable ${name} is not set. Deploy the stack again.`);
  return value;
}

/** The name of the cluster that the latest deployment looks after. */
export const ourCluster = (): string => environment(ENV.clusterName);

/** The ARNs of the steps that the user gave. */
export const ourUserSteps = (): UserSteps => JSON.parse(process.env[ENV.userSteps] ?? '{}');

/** Whether the stack has a topic for its messages. */
export const notifies = (): boolean => Boolean(process.env[ENV.notifyMachine]);

/** A group's settings, from its hook's metadata. Where that is absent or not ours, they are the stack's own. */
export function readSettings(metadata: string | null | undefined): Settings {
  const settings = parseSettings(metadata) ?? parseSettings(environment(ENV.defaultMetadata));
  if (!settings) throw new Error("The function's default settings cannot be read. Deploy the stack again.");
  return settings;
}
