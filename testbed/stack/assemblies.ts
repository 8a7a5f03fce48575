import type { BuildOptions } from '../release/build.ts';
import type { Rig } from '../rig.ts';
import type { Release, StackSource } from '../scenario/release.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Assembly } from './synthesize.ts';

/**
 * Builds and synthesizes every release that a scenario names, so that one which cannot be used is refused before the
 * run. The function returned gives the assembly for each of the scenario's deployments.
 */
export async function prepareAssemblies(
  scenario: Scenario,
  rig: Rig,
  { tamper, ...options }: BuildOptions & { tamper?(assembly: Assembly): void },
): Promise<(source: StackSource) => Assembly> {
  const released = new Map<Release, Assembly>();
  for (const { release } of [scenario, ...scenario.timeline.filter((step) => step.step === 'deploy')]) {
    if (release) released.set(release, await rig.releaseAssembly(release, { ...options, isPrivate: Boolean(tamper) }));
  }
  return ({ config, release }) => {
    const assembly = release ? released.get(release) : tamper ? rig.privateAssembly(config) : rig.assembly(config);
    if (!assembly) throw new Error(`Release ${release?.name} is not one of the scenario's`);
    tamper?.(assembly);
    return assembly;
  };
}
