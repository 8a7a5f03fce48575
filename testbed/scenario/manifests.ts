import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { z } from 'zod';
import { InputError, parseInput } from '../../infra/config/input-error.ts';
import { readBehaviour, readDetachMs } from './behaviour.ts';
import { readAsKubectl } from './kubectl-yaml.ts';
import { filesOf } from './manifest-files.ts';

/** The key under which a manifest says where it was written. JSON leaves it out. */
export const SOURCE: unique symbol = Symbol('source');

const owner = z.looseObject({ apiVersion: z.string(), kind: z.string(), name: z.string() });
const manifest = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string().min(1, 'is required'),
    namespace: z.string().optional(),
    annotations: z.record(z.string(), z.unknown()).nullish(),
    ownerReferences: z.array(owner).nullish(),
  }),
});
const list = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().endsWith('List'),
  items: z.array(z.unknown()).nullish(),
  metadata: z.object({ name: z.string().optional() }).nullish(),
});
const unnamed = z.looseObject({
  metadata: z.looseObject({ generateName: z.string(), name: z.undefined().optional() }),
});
const kustomization = z.object({ apiVersion: z.string().startsWith('kustomize.config.k8s.io/') });

/** A Kubernetes object. The API server checks the rest of it. */
export type Manifest = z.infer<typeof manifest> & { readonly [SOURCE]?: string };

/** One of its `ownerReferences`. */
export type Owner = z.infer<typeof owner>;

/** Templates of pods and of claims lie at different depths in different kinds. */
function checkAnnotations(value: unknown, subject: string, isVolume: boolean): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    if (key === 'annotations') (isVolume ? readDetachMs : readBehaviour)(child, subject);
    else checkAnnotations(child, subject, isVolume || key.startsWith('volumeClaimTemplate'));
  }
}

function withName(document: unknown): unknown {
  const { data } = unnamed.safeParse(document);
  if (!data) return document;
  return { ...data, metadata: { ...data.metadata, name: data.metadata.generateName + randomUUID().slice(0, 5) } };
}

/** Undefined unless it is a list. The API server leaves the kind out of a typed list's items. */
function itemsOf(document: unknown): unknown[] | undefined {
  const { data } = list.safeParse(document);
  // A custom kind may be called AccessList.
  if (!data || (!data.items && data.metadata?.name)) return undefined;
  const implied = data.kind === 'List' ? {} : { apiVersion: data.apiVersion, kind: data.kind.replace(/List$/, '') };
  return (data.items ?? []).map((item) => (typeof item === 'object' ? { ...implied, ...item } : item));
}

function readObjects(document: unknown, source: string): Manifest[] {
  const items = itemsOf(document);
  if (items) return items.flatMap((item, index) => readObjects(item, `${source}, item ${index + 1}`));
  if (kustomization.safeParse(document).success) {
    throw new InputError(`Cannot use ${source}: it is a kustomization. Give the output of kubectl kustomize instead.`);
  }
  const object = parseInput(manifest, withName(document), source);
  const isVolume = ['VolumeAttachment', 'PersistentVolumeClaim'].includes(object.kind);
  checkAnnotations(object, `${object.kind} ${object.metadata.name} in ${source}`, isVolume);
  return [{ ...object, [SOURCE]: source }];
}

function readFile(file: string, folder: string): Manifest[] {
  return readAsKubectl(resolve(folder, file)).flatMap((document, index, { length }) =>
    readObjects(document, length > 1 ? `${file}, object ${index + 1}` : file),
  );
}

/** Objects, or paths of files and folders that hold them, relative to the scenario's folder. */
export function manifestsIn(folder: string): z.ZodType<Manifest[]> {
  return z
    .array(z.unknown())
    .transform((entries) =>
      entries.flatMap((entry, index) =>
        typeof entry === 'string'
          ? filesOf(entry, folder).flatMap((file) => readFile(file, folder))
          : readObjects(entry, `manifest ${index + 1}`),
      ),
    );
}
