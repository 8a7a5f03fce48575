// What a manifest is, and what it is called.
import type { Manifest, Owner } from '../../scenario/manifests.ts';

const BUILT_IN_GROUPS = [
  'admissionregistration',
  'apiextensions',
  'apiregistration',
  'authentication',
  'authorization',
  'certificates',
  'coordination',
  'discovery',
  'events',
  'flowcontrol.apiserver',
  'networking',
  'node',
  'rbac.authorization',
  'resource',
  'scheduling',
  'storage',
].map((name) => `${name}.k8s.io`);

/** Names one object. */
export interface Reference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

type Typed = Pick<Reference, 'apiVersion' | 'kind'>;

const groupOf = ({ apiVersion }: Typed): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Whether only an extension can serve its kind. A misspelled or retired kind of Kubernetes's own is not custom. */
export function isCustom(object: Typed): boolean {
  return groupOf(object).includes('.') && !BUILT_IN_GROUPS.includes(groupOf(object));
}

/** Its kind, with the group if it is custom, since an operator may have a `Service` or a `Node` of its own. */
export function typeOf(object: Typed): string {
  return isCustom(object) ? `${object.kind}.${groupOf(object)}` : object.kind;
}

/** Whether it was read from a cluster, and not written to be applied. */
export function isDumped({ metadata }: Manifest): boolean {
  return Boolean(metadata.uid || metadata.resourceVersion || metadata.creationTimestamp);
}

/** The reference to a manifest's object, or to one of its owners. */
export function referenceTo(manifest: Manifest, owner?: Owner): Reference {
  const { apiVersion, kind, name } = owner ?? { ...manifest, name: manifest.metadata.name };
  return { apiVersion, kind, name, namespace: manifest.metadata.namespace || undefined };
}

/** The same for every reference to one object. */
export function keyOf(reference: Reference): string {
  return `${typeOf(reference)} ${reference.namespace ?? 'default'}/${reference.name}`;
}

/** For a message: `shop/web`, or `web` if it names no namespace. */
export function nameOf({ metadata: { namespace, name } }: Manifest): string {
  return namespace ? `${namespace}/${name}` : name;
}
