import type { KubernetesObject, V1CustomResourceDefinition, V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { InputError } from '../../infra/config/input-error.ts';
import type { Recorder } from '../report/recorder.ts';
import { type Manifest, type Owner, SOURCE } from '../scenario/manifests.ts';
import { realNow, realSleep } from '../time/clock.ts';
import { type Application, adapt, type Remark, warningsFrom } from './adapt/adapt.ts';
import { isCustom, type Reference, referenceTo, typeOf } from './adapt/identity.ts';
import { type Admin, ignoreRace, Refusal } from './admin.ts';
import { Discovery } from './discovery.ts';
import type { ClusterView } from './view.ts';

/** The API server reloads admission policies once a second, and writes nothing to show it. */
const ADMISSION_RELOAD_MS = 1500;
const BINDING_MS = 5000;

function isAdmission({ apiVersion }: { apiVersion: string }): boolean {
  return apiVersion.startsWith('admissionregistration.k8s.io/');
}

function blame(error: unknown, attempt: string): never {
  throw error instanceof Refusal ? new InputError(`Cannot ${attempt}: ${error.message}`) : error;
}

/** Applies and deletes a scenario's objects, of any kind. What the API server refuses is the scenario's fault. */
export class Objects {
  readonly #admin: Admin;
  readonly #view: ClusterView;
  readonly #recorder: Recorder;
  readonly #discovery: Discovery;

  constructor(admin: Admin, view: ClusterView, recorder: Recorder) {
    this.#admin = admin;
    this.#view = view;
    this.#recorder = recorder;
    this.#discovery = new Discovery(admin);
  }

  /** Creates or updates objects, as `adapt` has them, and warns of what it did otherwise than they ask. */
  async apply(manifests: readonly Manifest[]): Promise<void> {
    const hasPods = manifests.some((manifest) => typeOf(manifest) === 'Pod');
    const { applications, warnings } = adapt(manifests, hasPods ? await this.#nodeNames() : []);
    const applied = applications.map(({ manifest }) => manifest);
    const claims = applied.filter((manifest) => typeOf(manifest) === 'PersistentVolumeClaim');
    const hasVolumes = applied.some((manifest) => typeOf(manifest) === 'PersistentVolume');
    const remarks: Remark[] = [];
    for (const application of applications) {
      const { manifest } = application;
      const remark = (text: string): void => void remarks.push({ manifest, text });
      await this.#applyOne(application, remark).catch((error: unknown) => {
        // A webhook that does not run here may be what completes it.
        if (error instanceof Refusal && isCustom(manifest)) return remark(`left out: ${error.message}`);
        blame(error, `apply ${manifest.kind} ${manifest.metadata.name} of ${manifest[SOURCE] ?? 'the scenario'}`);
      });
      if (hasVolumes && manifest === claims.at(-1)) await this.#awaitBinding(claims);
    }
    for (const warning of [...warnings, ...warningsFrom(remarks)]) this.#recorder.warn(warning);
    if (applied.some(isAdmission)) await realSleep(ADMISSION_RELOAD_MS);
  }

  async delete(reference: Reference): Promise<void> {
    await this.#pathOf(reference)
      .then((path) => this.#admin.call('DELETE', path, { propagationPolicy: 'Background' }))
      .catch((error: unknown) => blame(error, `delete ${reference.kind} ${reference.name}`));
    if (isAdmission(reference)) await realSleep(ADMISSION_RELOAD_MS);
  }

  /** From the server, since the watch may not show a Node that has only just joined. */
  async #nodeNames(): Promise<string[]> {
    const { items } = await this.#admin.call<{ items: KubernetesObject[] }>('GET', '/api/v1/nodes');
    return items.map(({ metadata }) => metadata?.name ?? '');
  }

  async #applyOne({ manifest, dumped, standIn }: Application, remark: (text: string) => void): Promise<void> {
    const reference = referenceTo(manifest);
    const collection = await this.#discovery.collectionOf(reference);
    if (!collection && isCustom(manifest)) return;
    if (standIn && (await this.#read(reference))) return;
    if (standIn) remark('the dump names these and lacks them, so plain ones stand in');
    const { namespace } = reference;
    if (namespace && collection?.includes('/namespaces/') && !this.#view.namespaces.get(namespace)) {
      await this.#admin.call('POST', '/api/v1/namespaces', { metadata: { name: namespace } }).catch(ignoreRace);
    }
    const written = await this.#write(await this.#withLiveOwners(manifest, remark), dumped ? 'Ignore' : 'Strict');
    if (typeOf(manifest) !== 'CustomResourceDefinition') return;
    const { group, names, versions } = (written as V1CustomResourceDefinition).spec;
    for (const { name, served } of versions) if (served) this.#discovery.expect(`${group}/${name}`, names.kind);
  }

  /** A server-side apply refuses some of what kubectl creates, such as a variable that is set twice. */
  async #write(manifest: Manifest, validation: string): Promise<KubernetesObject> {
    const path = await this.#pathOf(referenceTo(manifest));
    const query = `?fieldManager=scenario&fieldValidation=${validation}`;
    try {
      return await this.#admin.call('PATCH', `${path}${query}&force=true`, manifest, 'application/apply-patch+yaml');
    } catch (error) {
      if (!(error instanceof Refusal) || (await this.#read(referenceTo(manifest)))) throw error;
      return this.#admin.call('POST', path.slice(0, path.lastIndexOf('/')) + query, manifest);
    }
  }

  /** The garbage collector deletes an object whose owner has another uid or is missing, unless its kind is unknown. */
  async #withLiveOwners(manifest: Manifest, remark: (text: string) => void): Promise<Manifest> {
    if (!manifest.metadata.ownerReferences) return manifest;
    const ownerReferences: Owner[] = [];
    for (const owner of manifest.metadata.ownerReferences) {
      const reference = referenceTo(manifest, owner);
      const isKnown = await this.#discovery.collectionOf(reference);
      const uid = isKnown ? (await this.#read(reference))?.metadata?.uid : owner.uid;
      if (uid) ownerReferences.push({ ...owner, uid });
      if (typeOf(manifest) !== 'Pod' || !owner.controller) continue;
      if (!uid) remark(`their ${owner.kind} is not in the manifests, so they have no owner and nothing replaces them`);
      else if (isCustom(owner)) remark(`nothing runs their ${owner.kind}, so nothing replaces them`);
    }
    return { ...manifest, metadata: { ...manifest.metadata, ownerReferences } };
  }

  /** The binder and the scheduler retry in real time, and write nothing meanwhile. */
  async #awaitBinding(claims: readonly Manifest[]): Promise<void> {
    const giveUpAt = realNow() + BINDING_MS;
    for (const claim of claims) {
      const isBound = async (): Promise<boolean> =>
        (await this.#read<V1PersistentVolumeClaim>(referenceTo(claim)))?.status?.phase === 'Bound';
      while (realNow() < giveUpAt && !(await isBound())) await realSleep(50);
    }
  }

  async #read<T extends KubernetesObject>(reference: Reference): Promise<T | undefined> {
    return (await this.#admin.call<T>('GET', await this.#pathOf(reference)).catch(ignoreRace)) ?? undefined;
  }

  async #pathOf(reference: Reference): Promise<string> {
    const { apiVersion, kind, name } = reference;
    const collection = await this.#discovery.collectionOf(reference);
    if (!collection) throw new Refusal(404, `the cluster has no kind ${kind} in ${apiVersion}`);
    return `${collection}/${encodeURIComponent(name)}`;
  }
}
