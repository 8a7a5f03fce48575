/** The names that a plan's parts have in its scenario and its report. A workload's pods have its name as the label `app`. */
export const names = {
  instance: (index: number): string => `i-0a${index}`,
  node: (index: number): string => `victim-${index}`,
  workload: (index: number): string => `app-${index}`,
  /** The instance that takes over a victim's Node name. */
  namesake: (index: number): string => `i-0e${index}`,
  /** The instance of the spare node, or of the successor group. */
  spare: 'i-0b',
};

/** What the product must never touch: another group's terminating instance, its Node and its pod, and another tool's hook. */
export const FOREIGN = { instance: 'i-0f', node: 'foreign', pod: 'bystander', hook: 'backup' };
