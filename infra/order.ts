import { Stack } from 'aws-cdk-lib';
import { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import type { Construct, IConstruct } from 'constructs';
import type { ByTag } from './by-tag.ts';
import { clusterResources } from './cluster.ts';
import type { Group } from './group.ts';
import type { Guards } from './guards.ts';
import { requireAfter } from './layout.ts';
import { rulesOf } from './network.ts';
import type { NodeLifecycleOptions } from './props.ts';
import type { Responder } from './responder.ts';
import { hasOwnSettings } from './rotation-settings.ts';

/** What is put in order, beside the groups. */
interface Parts {
  readonly config: NodeLifecycleOptions;
  readonly responder: Responder;
  readonly guards: Guards;
  readonly byTag?: ByTag;
}

/**
 * The order of creation, which deletion reverses: security group rules, the cluster's check, the responder, the
 * preflight, the hooks on groups that tags select, those on named groups, the last check, warm pools, the removal guard,
 * and the groups that the app defines.
 *
 * A group comes after the responder by way of the preflight, since listing all of that would take 10 KB a group. It
 * names its own policies too, as an update's clean-up deletes those with it and leaves the rest.
 */
export function order(lifecycle: Construct, parts: Parts, policiesOf: Map<Group, IConstruct[]>): void {
  const { config, responder, guards, byTag } = parts;
  const rules = rulesOf(lifecycle, config.securityGroups ?? []);
  const rulesBeside = (it: Construct): Construct[] => rules.filter((rule) => Stack.of(rule) === Stack.of(it));
  for (const part of [responder, guards]) {
    part.node.addDependency(...rulesBeside(lifecycle), ...clusterResources(lifecycle, config));
  }
  for (const entry of responder.node.findAll().filter(CfnAccessEntry.isCfnAccessEntry)) {
    entry.node.addDependency(guards.cluster);
  }
  guards.preflight.node.addDependency(responder);
  byTag?.node.addDependency(guards.preflight);
  if (byTag) guards.lastCheck.node.addDependency(byTag);

  const findsSettingsByTag = [...policiesOf.keys()].some(({ props }) => props.resource && hasOwnSettings(props));
  for (const [group, policies] of policiesOf) {
    const { resource } = group.props;
    if (findsSettingsByTag) group.tagWithSettingsKey();
    const pool = group.finish();
    for (const later of [resource, pool]) if (later) requireAfter(lifecycle, config, later);
    for (const hook of group.hooks) hook.node.addDependency(byTag?.resource ?? guards.preflight, ...policies);
    guards.lastCheck.node.addDependency(...group.hooks);
    pool?.node.addDependency(guards.lastCheck);
    // Nothing of ours depends on what the user owns, so they may make that depend on this whole construct.
    if (pool?.node.scope === lifecycle) guards.removal.node.addDependency(pool);
    resource?.node.addDependency(guards, ...policies, ...rulesBeside(lifecycle), ...rulesBeside(resource));
  }
}
