// The part of the contract that is about groups which an entry selects by their tags.

/**
 * Our tag on such a group, for as long as it has our hooks. Our rights go by it too, so they outlast the tags that
 * matched. A stored format: see `state/hooks-tag.ts`. It reaches new instances, and so has no slash.
 */
export const HOOKS_TAG = 'eks-node-lifecycle:hooks';

/** EKS puts this on the group of a managed node group, which it drains itself. */
export const NODE_GROUP_TAG = 'eks:nodegroup-name';

/** As a tag's value in an entry: any value. */
export const ANY_VALUE = '*';

/** The types of the custom resources that put these groups' hooks and delete them. `leftovers` is deleted last. */
export const BY_TAG_RESOURCES = {
  hooks: 'Custom::EksNodeLifecycleHooks',
  leftovers: 'Custom::EksNodeLifecycleLeftoverHooks',
} as const;

/** One entry of `groups` that has `tags`. */
export interface TagEntry {
  readonly tags: Readonly<Record<string, string>>;
  /** Stands for its groups in the rest of SETTINGS_FILE. */
  readonly key: string;
  /** What its hooks carry. */
  readonly metadata: string;
}

/** Whether a group has all the tags of an entry. */
export function matches(wanted: TagEntry['tags'], tags: Readonly<Record<string, string | undefined>>): boolean {
  const has = ([key, value]: [string, string]): boolean =>
    Object.hasOwn(tags, key) && (value === ANY_VALUE || value === tags[key]);
  return Object.entries(wanted).every(has) && (NODE_GROUP_TAG in wanted || !(NODE_GROUP_TAG in tags));
}
