import { disturbances, inService, outcomeOf, type Run, rotationsIn } from './run.ts';

/** Promise 4: a zone that had a node keeps one, and a rotation that gets to its end leaves the zones as even as they were. */
export function zonesStayEven(run: Run): string[] {
  const rotations = rotationsIn(run);
  if (rotations.some(({ endedAt }) => endedAt === null)) return [];
  return run.plan.groups.flatMap((group) => {
    const byOthers = disturbances(run, ['spot', 'kill', 'scale-in', 'remove', 'scale-out'], group.name);
    // The stand-in draws on a warm pool whatever the zone.
    if (byOthers.length > 0 || group.warmPool) return [];
    const zones = [...new Set(group.instances.map(({ zone }) => zone))];
    const countsOf = (instances: { zone: string }[]): number[] =>
      zones.map((zone) => instances.filter((it) => it.zone === zone).length);
    const spread = (counts: number[]): number => Math.max(...counts) - Math.min(...counts);
    const [before, after] = [countsOf(group.instances), countsOf(inService(run, group))];
    const isWhole = rotations.every((it) => outcomeOf(it) === 'rotated');
    const isWorse = after.includes(0) || (isWhole && spread(after) > spread(before));
    return isWorse
      ? `the zones of group ${group.name} had ${before.join(', ')} nodes, and have ${after.join(', ')}`
      : [];
  });
}
