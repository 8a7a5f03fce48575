// What dumped workloads need and their dump may lack. Their cluster had it, but `kubectl get all` does not list it.
import type { Manifest } from '../../scenario/manifests.ts';
import { field, items } from './fields.ts';
import { isCustom, isDumped } from './identity.ts';

const POD_SPECS = [['spec'], ['spec', 'template', 'spec'], ['spec', 'jobTemplate', 'spec', 'template', 'spec']];

const isWorkload = (manifest: Manifest): boolean => isDumped(manifest) && !isCustom(manifest);
const podSpecsOf = (manifest: Manifest): unknown[] => POD_SPECS.map((path) => field(manifest, ...path));
const isName = (name: unknown): name is string => typeof name === 'string' && name !== '';

/** The PriorityClasses and RuntimeClasses that dumped workloads name. A dumped pod tells its class's value. */
export function classesNamedBy(manifests: readonly Manifest[]): Manifest[] {
  const specs = manifests.filter(isWorkload).flatMap(podSpecsOf);
  const named = (key: string): string[] => [...new Set(specs.map((spec) => field(spec, key)))].filter(isName);
  const priorityOf = (name: string): unknown =>
    specs.map((spec) => field(spec, 'priorityClassName') === name && field(spec, 'priority')).find(Boolean) ?? 0;
  return [
    ...named('priorityClassName').map((name) => ({
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name },
      value: priorityOf(name),
    })),
    ...named('runtimeClassName').map((name) => ({
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name },
      handler: 'stand-in',
    })),
  ];
}

/** The claims that dumped workloads name. One that several pods use is taken to be a share. */
export function claimsNamedBy(manifests: readonly Manifest[]): Manifest[] {
  const uses = manifests.filter(isWorkload).flatMap((manifest) =>
    podSpecsOf(manifest)
      .flatMap((spec) => items(spec, 'volumes').map((volume) => field(volume, 'persistentVolumeClaim', 'claimName')))
      .filter(isName)
      .map((name) => ({
        metadata: { name, namespace: manifest.metadata.namespace },
        byMany: manifest.kind === 'DaemonSet' || Number(field(manifest, 'spec', 'replicas')) > 1,
      })),
  );
  return [...Map.groupBy(uses, ({ metadata }) => JSON.stringify(metadata)).values()].flatMap((same) =>
    same.slice(0, 1).map(({ metadata, byMany }) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata,
      spec: {
        accessModes: [byMany || same.length > 1 ? 'ReadWriteMany' : 'ReadWriteOnce'],
        resources: { requests: { storage: '1Gi' } },
      },
    })),
  );
}
