import { Command } from 'commander';
import { withKubeOptions } from '../options.ts';
export function planCommand(): Command {
  return withKubeOptions(new Command('plan')).action(async (options) => (await import('../live.ts')).runPlan(options));
}
