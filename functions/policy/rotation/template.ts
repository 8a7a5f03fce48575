// Whether a group can be rotated, and whether an instance was launched from what it launches now.
import type { Group, Member, Source, Template } from '../../model/index.ts';
import { digest } from '../../state/execution-names.ts';

/** What in a group's own settings rules a rotation out, if anything. */
export function obstacleInSettings({ weighted, suspended }: Pick<Group, 'weighted' | 'suspended'>): string | undefined {
  const remedy = 'Use an Instance Refresh, which our hooks drain.';
  if (weighted) return `Its capacity is weighted, so adding one does not add one instance. ${remedy}`;
  const needed = suspended.filter((name) => name === 'Launch' || name === 'Terminate');
  return needed.length > 0 ? `Its process ${needed.join(' and ')} is suspended. Resume it.` : undefined;
}

function isSame(had: Source, wanted: Source): boolean {
  if (wanted.configuration) return had.configuration === wanted.configuration;
  const by = had.templateId && wanted.templateId ? 'templateId' : 'templateName';
  return had[by] !== undefined && had[by] === wanted[by] && had.version === wanted.version;
}

/** Whether an instance was launched from anything but what its group would launch one of its type from now. */
export function isStale({ type, image, source: had = {} }: Member, { source, overrides }: Template): boolean {
  const byType = overrides.filter((override) => override.type === type);
  const applying = byType.length > 0 ? byType : overrides.filter((override) => !override.type);
  const current: Template['overrides'] = applying.length > 0 ? applying : [{}];
  // An image that is named by a parameter cannot be compared, and neither can one that nobody reports.
  const runs = (wanted = ''): boolean => !wanted.startsWith('ami-') || (image ?? wanted) === wanted;
  return !current.some((wanted) => isSame(had, wanted.source ?? source) && runs(wanted.image));
}

/** Changes when the group would launch from something else. */
export function fingerprintOf({ source, overrides }: Template): string {
  const keyOf = (it: Source): string => it.configuration ?? `${it.templateId ?? it.templateName} ${it.version}`;
  const own = overrides.flatMap((override) => (override.source ? `${override.type} ${keyOf(override.source)}` : []));
  const images = overrides.flatMap(({ type, image }) => (image ? `${type} ${image}` : []));
  return digest([keyOf(source), [...own, ...images].sort()]);
}
